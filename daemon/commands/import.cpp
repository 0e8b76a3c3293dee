#include "daemon/commands/import.h"

#include "daemon/commands/import_report.h"
#include "daemon/console/output.h"
#include "daemon/site/site_store.h"

namespace nbmilter {

void Import::declare(Arguments& arguments) {
  mail_.declare_labelled(arguments);
  arguments.text("--mail-root", "DIR", mail_root_,
                 "Every Maildir under DIR: Junk as spam, read inbox and archive mail as ham");
  arguments.flag("--dry-run", dry_run_, "Show what would be learned, and change nothing");
}

int Import::run(const Settings& settings, Database& store, bool /*is_timer*/) const {
  const Timestamp now = current_time();
  Progress progress;
  Intake intake;
  size_t count = 0;
  const auto take = [&](const Lesson& lesson) {
    record(store, lesson, intake);
    progress.count("Reading mail", ++count);
  };
  Transaction transaction(store, Access::import);
  const ReadSummary named =
      read_lessons(mail_.inputs(), settings.site_marks(), {"", false, now, has_former_ids(store)},
                   [&](const Lesson& lesson, size_t) { take(lesson); });
  const MailRootScan scan =
      mail_root_.empty() ? MailRootScan() : read_mail_root(mail_root_, settings, store, now, take);
  if (!dry_run_) transaction.commit();

  progress.clear();
  if (dry_run_ && !scan.folders.empty()) print_folders(scan.folders);
  print_intake(intake, dry_run_);
  return std::max(report_skipped(named), report_skipped(scan.summary));
}

}  // namespace nbmilter
