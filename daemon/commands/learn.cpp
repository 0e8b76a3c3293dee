#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "core/mailbox/folder_roles.h"
#include "core/store/spool.h"
#include "daemon/commands/command.h"
#include "daemon/commands/mail_arguments.h"
#include "daemon/commands/past_message.h"
#include "daemon/console/output.h"
#include "daemon/site/importing.h"
#include "daemon/site/privileges.h"
#include "daemon/site/running_daemon.h"

namespace nbmilter {
namespace {

struct LearnOptions {
  MailArguments mail;
  QueueIdArguments past;
  bool spam = false;
  bool ham = false;
  std::string user;
  std::string moved_to;
};

// If the daemon could not deliver the last report, the store would only make this one wait too.
bool is_backed_up(const Settings& settings) {
  return !settings.store.empty() && Spool(settings.state_dir).has_reports() &&
         find_running_daemon(settings.state_dir);
}

// Writes to the store if that can be done at once, and otherwise to the spool.
class ReportWriter {
 public:
  explicit ReportWriter(const Settings& settings)
      : settings_(settings),
        spools_(faccessat(AT_FDCWD, settings.state_dir.c_str(), W_OK, AT_EACCESS) != 0 ||
                is_backed_up(settings)) {}

  void add(Lesson report) {
    batch_bytes_ += report.packed_record.size();
    batch_.push_back(std::move(report));
    if (batch_bytes_ >= kSpoolBatchBytes) flush();
  }

  void flush() {
    if (batch_.empty()) return;
    if (spools_ || !record_in_store()) {
      spools_ = true;
      Spool(settings_.state_dir).add(batch_);
    }
    batch_.clear();
    batch_bytes_ = 0;
  }

 private:
  bool record_in_store() {
    try {
      if (!store_) store_ = open_store(settings_.store, settings_.state_dir, kShortTimeouts);
      record_reports(*store_, batch_);
      return true;
    } catch (const StoreUnavailable& unavailable) {
      // A busy SQLite store is routine, and every command looks in the spool first.
      if (!settings_.store.empty())
        complain(fmt::format("{}\nkept on this host for later", unavailable.what()));
      return false;
    }
  }

  const Settings& settings_;
  bool spools_;
  std::unique_ptr<Database> store_;
  std::vector<Lesson> batch_;
  size_t batch_bytes_ = 0;
};

int learn_past(const LearnOptions& options, Label label, const Settings& settings) {
  const PastMessage message = find_past_message(options.past, settings);
  ReportWriter writer(settings);
  writer.add(report_of(message, label, options.user));
  writer.flush();
  // A user's report is counted by the store.
  if (label == Label::ham && options.user.empty()) count_as_wanted(message.row, settings);
  fmt::print("Recorded 1 message as {}.\n", name_of(label));
  return EX_OK;
}

int learn(const LearnOptions& options, const Settings& settings) {
  if (options.spam == options.ham) throw Failure(EX_USAGE, "say either --spam or --ham");
  const Label label = options.spam ? Label::spam : Label::ham;
  if (options.past.is_given(!options.mail.empty())) return learn_past(options, label, settings);
  const FolderRole destination = role_of_folder(options.moved_to, settings.folders);
  const bool is_discarded = destination == FolderRole::trash || destination == FolderRole::junk;
  const bool teaches = label == Label::spam || !is_discarded;

  make_state_dir(settings.state_dir);
  work_as_owner_of(settings.state_dir);
  ReportWriter writer(settings);
  // The mail is read in any case, since Dovecot takes a closed pipe for a failure.
  const ReadSummary summary =
      read_lessons(options.mail.inputs(label, settings.folders), settings.site_marks(),
                   {user_name(options.user), true, current_time()}, [&](Lesson report) {
                     if (teaches) writer.add(std::move(report));
                   });
  writer.flush();
  const int status = report_skipped(summary);
  if (summary.messages == 0) return status;
  const size_t count = teaches ? summary.messages : 0;
  fmt::print("Recorded {} message{} as {}.\n", count, count == 1 ? "" : "s", name_of(label));
  return status;
}

}  // namespace

Action learn_command(Arguments& arguments) {
  auto options = std::make_shared<LearnOptions>();
  arguments.flag("--spam", options->spam, "The mail is spam");
  arguments.flag("--ham", options->ham, "The mail is wanted");
  arguments.text("--user", "NAME", options->user,
                 "Who reports it; one user's share of the training is limited");
  arguments.text("--moved-to", "FOLDER", options->moved_to,
                 "With --ham: record nothing if this is Trash or Junk");
  options->mail.declare_paths(arguments);
  options->past.declare(arguments);
  arguments.examples(
      "Verdicts on similar mail change within seconds: for that user, or for everybody without --user.\n"
      "The model changes at the next `nbmilter train`, which the timer runs.");
  return [options](const Invocation& invocation) { return learn(*options, invocation.settings()); };
}

}  // namespace nbmilter
