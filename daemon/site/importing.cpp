#include "daemon/site/importing.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/mailbox/file_start.h"
#include "core/mailbox/mail_root.h"
#include "core/store/scans.h"
#include "core/text/escape.h"
#include "daemon/site/privileges.h"

namespace nbmilter {
namespace {

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

// The part of one mailbox that is still to be read.
struct Backlog {
  std::string user;
  std::vector<MailInput> inputs;
  std::vector<uint64_t> keys;  // of the inputs
  std::vector<uint64_t> done;  // of the other files
};

Backlog find_backlog(const Mailbox& mailbox, const std::vector<uint64_t>& read_before,
                     std::vector<FolderCount>& counts) {
  Backlog backlog;
  backlog.user = user_name(mailbox.user);
  for (const SortedFolder& folder : mailbox.folders) {
    FolderCount& count = counts.emplace_back(FolderCount{backlog.user, folder.name, folder.label});
    for (const SortedFile& file : folder.files) {
      if (std::ranges::binary_search(read_before, file.key)) {
        ++count.read_before;
        backlog.done.push_back(file.key);
      } else if (is_unreviewed_verdict(file)) {
        ++count.unreviewed;
        backlog.done.push_back(file.key);
      } else {
        ++count.taken;
        backlog.inputs.push_back({MailInput::Kind::message, file.path, folder.label});
        backlog.keys.push_back(file.key);
      }
    }
  }
  return backlog;
}

// Dovecot renames a file whenever a flag changes. The next run finds it under its new name.
void ignore_vanished(std::vector<std::string>& errors) {
  const std::string vanished = std::generic_category().message(ENOENT);
  std::erase_if(errors, [&](const std::string& error) { return error.ends_with(vanished); });
}

}  // namespace

ReadSummary read_lessons(std::span<const MailInput> inputs, const SiteMarks& marks, const Teacher& teacher,
                         const std::function<void(Lesson, size_t)>& take) {
  std::vector<std::string> headerless;
  std::vector<MailInput> wanted(inputs.begin(), inputs.end());
  for (MailInput& input : wanted) input.wants_former_ids = teacher.wants_former_ids;
  ReadSummary summary = read_mail_as_caller(wanted, marks, [&](Mail mail) -> std::function<void()> {
    if (field_name(mail.record.excerpt.bytes).empty()) {
      return [&headerless, source = std::move(mail.source)] { headerless.push_back(source); };
    }
    Lesson lesson =
        Lesson::of(mail.record, mail.label.value_or(Label::ham), teacher.user, teacher.reports, teacher.at);
    lesson.former_id = std::move(mail.former_id);
    return [&, input = mail.input, lesson = std::move(lesson)]() mutable { take(std::move(lesson), input); };
  });
  summary.messages -= headerless.size();
  append(summary.not_mail, headerless);
  return summary;
}

MailRootScan read_mail_root(const std::filesystem::path& root, const Settings& settings, Database& store,
                            Timestamp now, const std::function<void(Lesson)>& take) {
  MailRootScan scan;
  std::vector<std::filesystem::path> mailboxes;
  as_caller([&] { mailboxes = find_mailboxes(root, scan.summary.errors); });
  for (const std::filesystem::path& path : mailboxes) {
    const std::string name = printable(path.string());
    const std::vector<uint64_t> read_before = read_scan(store, name);
    Backlog backlog;
    as_caller([&] {
      backlog =
          find_backlog(list_mailbox(path, settings.folders, scan.summary.errors), read_before, scan.folders);
    });
    ReadSummary summary =
        read_lessons(backlog.inputs, settings.site_marks(), {backlog.user, false, now, has_former_ids(store)},
                     [&](Lesson lesson, size_t input) {
                       take(std::move(lesson));
                       backlog.done.push_back(backlog.keys[input]);
                     });
    std::ranges::sort(backlog.done);
    if (backlog.done != read_before) write_scan(store, name, backlog.done);
    ignore_vanished(summary.errors);
    append(scan.summary.errors, summary.errors);
    append(scan.summary.not_mail, summary.not_mail);
  }
  if (scan.folders.empty() && scan.summary.errors.empty()) {
    throw Failure(EX_NOINPUT, fmt::format("there is no Maildir under {}", root.string()));
  }
  return scan;
}

}  // namespace nbmilter
