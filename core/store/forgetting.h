// Taking mail out of the store, inside the caller's exclusive transaction.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>

#include "core/store/entry.h"

namespace nbmilter {

struct LabelFilter {
  std::optional<std::string> user;
  Timestamp since = 0;  // these two go by Entry::learned_at
  Timestamp until = std::numeric_limits<Timestamp>::max();
  bool only_set_aside = false;
  bool only_reports = false;

  bool matches(const Entry& entry) const;
};

// Takes these labels back, and forgets each message that has no other. Returns the count of those messages.
size_t forget_labels(Database& store, std::span<const Entry> labels, Timestamp now);

// Keeps imports, and reports from before `at`, from bringing the message in.
void bar(Database& store, std::string_view id, Timestamp at);

// Removes these messages, except for what was said of them since they were listed. They may come back.
void expire(Database& store, std::span<const Entry> entries);

}  // namespace nbmilter
