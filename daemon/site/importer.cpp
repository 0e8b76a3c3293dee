#include "daemon/site/importer.h"

#include <algorithm>
#include <system_error>

#include "core/mailbox/backlog.h"
#include "core/store/scans.h"
#include "core/text/escape.h"
#include "daemon/site/privileges.h"

namespace nbmilter {
namespace {

// Dovecot renames a file whenever a flag changes. The next run finds it under its new name.
bool is_of_vanished_file(const std::string& error) {
  return error.ends_with(std::generic_category().message(ENOENT));
}

void add_faults(ReadSummary& all, const ReadSummary& more) {
  std::ranges::remove_copy_if(more.errors, std::back_inserter(all.errors), is_of_vanished_file);
  std::ranges::copy(more.not_mail, std::back_inserter(all.not_mail));
  for (const auto& [advice, files] : more.unread)
    std::ranges::copy(files, std::back_inserter(all.unread[advice]));
}

}  // namespace

Tally& Tally::operator+=(const Tally& more) {
  for (const auto count : {&Tally::messages, &Tally::new_ham, &Tally::new_spam, &Tally::known, &Tally::copies,
                           &Tally::own_verdicts}) {
    this->*count += more.*count;
  }
  return *this;
}

Importer::Importer(Database& store, const Settings& settings, std::function<void()> count)
    : store_(store),
      settings_(settings),
      count_(std::move(count)),
      postmaster_{"", false, current_time(), has_former_ids(store)} {}

ReadSummary Importer::add_named_mail(std::vector<MailInput> inputs) {
  return read_lessons(std::move(inputs), settings_.site_marks(), postmaster_,
                      [this](const Lesson& lesson) { take(lesson); });
}

ReadSummary Importer::add_mailboxes(const Mailboxes& mailboxes, Reading reading) {
  ReadSummary summary;
  std::vector<std::string> names;
  as_caller([&] { names = mailboxes.find(summary); });
  SentMailReader sent_mail(store_, settings_);
  for (const std::string& name : names) add_mailbox(mailboxes, name, reading, sent_mail, summary);
  return summary;
}

void Importer::add_mailbox(const Mailboxes& mailboxes, const std::string& name, Reading reading,
                           SentMailReader& sent_mail, ReadSummary& summary) {
  const size_t errors_before = summary.errors.size();
  Mailbox mailbox;
  as_caller([&] { mailbox = mailboxes.list(name, settings_.folders, summary); });
  std::optional<Transaction> transaction;
  if (commits_each_mailbox_) transaction.emplace(store_, Access::import);
  const std::vector<uint64_t> last_scan = read_scan(store_, printable(name));
  Backlog backlog(mailboxes, mailbox, last_scan, reading == Reading::everything);
  // What could not be listed this time is not new when it is back.
  if (summary.errors.size() > errors_before) backlog.keep_all_of(last_scan);

  Teacher teacher = postmaster_;
  teacher.user = user_name(mailbox.user);
  std::vector<FolderTally>& folders = users_.emplace_back(UserTally{teacher.user, {}}).folders;
  for (const Folder& folder : mailbox.folders) {
    const Tally tally{.messages = folder.messages.size(), .known = backlog.read_before(folders.size())};
    folders.push_back({folder.name, folder.role, tally});
  }

  std::vector<MailInput> inputs = backlog.take_inputs();
  for (MailInput& input : inputs) input.wants_former_ids = teacher.wants_former_ids;
  const SiteMarks marks = settings_.site_marks();
  add_faults(summary, read_mail_as_caller(inputs, marks, [&](Mail mail) -> std::function<void()> {
               const Backlog::Item* item = backlog.find(mail.source);
               if (item == nullptr) return {};
               std::optional<Lesson> lesson;
               if (item->is_reviewed || !mail.has_own_spam_verdict)
                 lesson = lesson_of(std::move(mail), marks, teacher);
               return [&, item, lesson = std::move(lesson)] {
                 folders[item->folder].tally += lesson ? take(*lesson) : Tally{.own_verdicts = 1};
                 backlog.mark_read(*item);
               };
             }));
  if (const std::vector<uint64_t> scan = backlog.scan(); scan != last_scan)
    write_scan(store_, printable(name), scan);
  add_faults(summary, sent_mail.read(mailboxes, name, mailbox));
  if (transaction) transaction->commit();
}

// A copy is recorded too, since it may be another user's, or have the other label.
Tally Importer::take(const Lesson& lesson) {
  const Intake before = intake_;
  record(store_, lesson, intake_);
  count_();
  const auto [first, is_first] = labels_by_id_.try_emplace(lesson.entry.id, lesson.entry.label);
  if (is_first) {
    return {.new_ham = intake_.new_ham - before.new_ham,
            .new_spam = intake_.new_spam - before.new_spam,
            .known = intake_.known - before.known};
  }
  intake_ = before;
  ++copies_.count;
  if (first->second != lesson.entry.label) ++copies_.with_both_labels;
  return {.copies = 1};
}

}  // namespace nbmilter
