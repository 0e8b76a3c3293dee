// From mail on disk to lessons.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "config/settings.h"
#include "core/mailbox/mail_reader.h"
#include "core/store/messages.h"

namespace nbmilter {

struct Teacher {
  std::string user;
  bool reports = false;
  Timestamp at = 0;
  bool wants_former_ids = true;  // only a store that is known to have none can do without
};

// Calls `take` in input order, one lesson at a time, with the index of its input.
ReadSummary read_lessons(std::span<const MailInput> inputs, const SiteMarks& marks, const Teacher& teacher,
                         const std::function<void(Lesson, size_t input)>& take);

struct FolderCount {
  std::string user;
  std::string folder;
  std::optional<Label> label;  // none if the folder is left out
  size_t taken = 0;
  size_t read_before = 0;
  size_t unreviewed = 0;  // our own verdicts
};

struct MailRootScan {
  ReadSummary summary;
  std::vector<FolderCount> folders;
};

// Reads what is new in the Maildirs under `root`, and notes that in the store, inside the caller's
// transaction.
MailRootScan read_mail_root(const std::filesystem::path& root, const Settings& settings, Database& store,
                            Timestamp now, const std::function<void(Lesson)>& take);

}  // namespace nbmilter
