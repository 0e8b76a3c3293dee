// Reports that wait in a folder, because their writer may not open the store or could not wait for it.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "core/store/messages.h"

namespace nbmilter {

// One file takes about this much mail at most.
inline constexpr size_t kSpoolBatchBytes = 1 << 20;

class Spool {
 public:
  explicit Spool(const std::filesystem::path& state_dir) : folder_(state_dir / "reports") {}

  // Durable when it returns.
  void add(std::span<const Lesson> reports) const;
  bool has_reports() const;
  // Moves them to the store. A report carries its time, so one that is delivered again after a crash, or by
  // two processes at once, counts once. A damaged file is set aside and named to `warn`.
  void deliver(Database& store, const std::function<void(const std::string&)>& warn) const;
  // Removes what damage and killed writers left, which may hold mail.
  void remove_debris() const;

 private:
  std::filesystem::path folder_;
};

// Removes what writers that were killed inside replace_file() left in `folder`.
void remove_stale_temporaries(const std::filesystem::path& folder);

}  // namespace nbmilter
