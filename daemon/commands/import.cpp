#include "daemon/commands/import.h"

#include <algorithm>

#include "core/mailbox/dovecot.h"
#include "core/mailbox/mail_root.h"
#include "daemon/commands/import_report.h"
#include "daemon/console/output.h"

namespace nbmilter {
namespace {

bool gives_nothing(const UserTally& user) {
  const Tally total = total_of(user);
  return total.new_ham + total.new_spam + total.known + total.copies == 0;
}

}  // namespace

void Import::declare(Arguments& arguments) {
  mail_.declare_labelled(arguments);
  arguments.text("--mail-root", "DIR", mail_root_,
                 "Every Maildir under DIR: Junk as spam, read inbox and archive mail as ham");
  arguments.flag("--dovecot", dovecot_,
                 "The same for every user that doveadm lists, in any of Dovecot's formats");
  arguments.flag("--dry-run", dry_run_, "Show what would be learned, and change nothing");
}

int Import::run(const Settings& settings, Database& store, bool is_timer) const {
  if (dovecot_ && !mail_root_.empty()) throw Failure(EX_USAGE, "say either --mail-root or --dovecot");
  Progress progress;
  size_t count = 0;
  Transaction transaction(store, Access::import);
  Importer importer(store, settings, [&] { progress.count("Reading mail", ++count); });
  ReadSummary named = importer.add_named_mail(mail_.inputs(std::nullopt, settings.folders));
  const auto reading = is_timer ? Importer::Reading::only_new_mail : Importer::Reading::everything;
  // A timer must not keep users' reports waiting for as long as it takes to list every mailbox.
  const bool commits_as_it_goes = is_timer && !dry_run_;
  if (commits_as_it_goes) {
    transaction.commit();
    importer.commit_each_mailbox();
  }
  ReadSummary found;
  if (dovecot_) found = importer.add_mailboxes(Dovecot(), reading);
  if (!mail_root_.empty()) found = importer.add_mailboxes(MailRoot(mail_root_), reading);
  if (!dry_run_ && !commits_as_it_goes) transaction.commit();

  progress.clear();
  print_users(importer.users(), dry_run_   ? Detail::folders
                                : is_timer ? Detail::users_with_news
                                           : Detail::users);
  print_intake(importer.intake(), dry_run_, importer.copies());
  // A timer may well find a folder empty.
  if (is_timer && named.not_mail.empty()) named.without_mail.clear();
  const int status = std::max(report_skipped(named), report_skipped(found));
  if (is_timer || importer.users().empty() || !std::ranges::all_of(importer.users(), gives_nothing))
    return status;
  complain(
      "no mailbox has mail to learn: that takes mail in Junk, or read mail in the inbox or the archive\n"
      "--dry-run shows each folder, and junk_folders names more");
  return std::max(status, EX_DATAERR);
}

}  // namespace nbmilter
