#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/learning/recent_copy.h"
#include "core/store/spool.h"
#include "daemon/commands/command.h"
#include "daemon/commands/label_arguments.h"
#include "daemon/commands/label_report.h"
#include "daemon/commands/mail_arguments.h"
#include "daemon/console/output.h"
#include "daemon/site/importing.h"
#include "daemon/site/running_daemon.h"
#include "daemon/site/site_history.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

struct ForgetOptions {
  MailArguments mail;
  std::vector<std::string> ids;
  LabelArguments labels;
  bool set_aside = false;
  bool reports = false;
  bool dry_run = false;

  bool picks_labels() const { return !labels.empty() || set_aside || reports; }
};

// Lessons with only their ids. Returns the exit status that unreadable files call for.
int add_named_messages(const ForgetOptions& options, const Settings& settings, std::vector<Lesson>& named) {
  const auto add = [&named](const std::string& id, const std::string& former_id) {
    named.emplace_back().entry.id = id;
    named.back().former_id = former_id;
  };
  for (const std::string& id : options.ids) {
    if (id.size() != 32 || id.find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw Failure(EX_USAGE,
                    fmt::format("\"{}\" is not a message's id, which has 32 hexadecimal digits", id));
    }
    add(id, id);
  }
  if (!options.ids.empty() && options.mail.empty()) return EX_OK;
  const int status =
      report_skipped(read_lessons(options.mail.inputs(), settings.site_marks(), {},
                                  [&](const Lesson& lesson) { add(lesson.entry.id, lesson.former_id); }));
  if (named.empty()) throw Failure(std::max(status, EX_DATAERR), "there was no message to forget");
  return status;
}

void print_outcome(const std::vector<Entry>& labels, size_t messages, size_t correspondents,
                   const ForgetOptions& options, Database& store) {
  const char* forgot = options.dry_run ? "Would forget" : "Forgot";
  fmt::print("{} {} message{}.\n", forgot, messages, messages == 1 ? "" : "s");
  if (correspondents > 0)
    fmt::print("{} {} correspondent{}.\n", forgot, correspondents, correspondents == 1 ? "" : "s");
  if (options.picks_labels() && labels.size() > messages) {
    fmt::print("{} back {} more labels, of mail that is also known from elsewhere.\n",
               options.dry_run ? "Would take" : "Took", labels.size() - messages);
  }
  if (options.dry_run) {
    fmt::print("{}", describe_labels(labels, store));
  } else if (!labels.empty()) {
    fmt::print("The model changes at the next `nbmilter train`.\n");
  }
}

// Only when the whole of a user is to go: any further option picks labels to take back.
void forget_history(const LabelFilter& filter, bool dry_run, const Settings& settings) {
  const LabelFilter all;
  const std::string user = filter.user.value_or("");
  if (user.empty() || filter.only_set_aside || filter.only_reports || filter.since != all.since ||
      filter.until != all.until)
    return;
  const std::unique_ptr<Database> history = open_site_history(settings);
  if (!history) return;
  const std::vector<int64_t> rows = rows_of_user(*history, user);
  if (!dry_run) erase_rows(*history, rows);
  fmt::print("{} {} row{} from this host's history.\n", dry_run ? "Would remove" : "Removed", rows.size(),
             rows.size() == 1 ? "" : "s");
}

int forget(const ForgetOptions& options, const Settings& settings) {
  if (options.picks_labels() && (!options.mail.empty() || !options.ids.empty())) {
    throw Failure(EX_USAGE,
                  "name either messages, or labels by --user, --since, --until, --reports and --set-aside");
  }
  LabelFilter filter = options.labels.filter();
  filter.only_set_aside = options.set_aside;
  filter.only_reports = options.reports;
  std::vector<Lesson> named;
  const int status = options.picks_labels() ? EX_OK : add_named_messages(options, settings, named);

  SiteStore store(settings);
  Database& database = store.database();
  store.await_training_lock();
  const Spool spool(settings.state_dir);
  spool.deliver(database, complain);
  Transaction transaction(database, options.dry_run ? Access::read : Access::exclusive);
  std::set<std::string> ids;
  for (const Lesson& lesson : named) ids.insert(stored_id(database, lesson));
  std::vector<Entry> labels;
  std::set<std::string> staying;
  for (Entry& entry : list_labels(database)) {
    if (options.picks_labels() ? filter.matches(entry) : ids.contains(entry.id)) {
      labels.push_back(std::move(entry));
    } else {
      staying.insert(std::move(entry.id));
    }
  }
  // Some recent rows have no label: retention has removed it, or they never had one.
  std::vector<RecentRow> recent;
  for_each_recent(database, [&](const RecentRow& row) {
    if (row.kind == RecentRow::Kind::letter_key) return;
    const Entry as_label{.id = row.key, .user = row.user, .reported = true, .learned_at = row.learned_at};
    if (options.picks_labels() ? filter.matches(as_label) : ids.contains(row.key)) recent.push_back(row);
  });
  const size_t correspondents = std::ranges::count(recent, RecentRow::Kind::correspondent, &RecentRow::kind);
  if (options.dry_run) {
    const size_t messages = std::ranges::count_if(
        one_label_each(labels), [&](const Entry& entry) { return !staying.contains(entry.id); });
    print_outcome(labels, messages, correspondents, options, database);
    forget_history(filter, true, settings);
    return status;
  }
  const size_t messages = forget_labels(database, labels, current_time());
  for (const RecentRow& row : recent) remove_recent(database, row);
  // Also those that are not in the store, since a report may still be on its way.
  for (const std::string& id : ids) bar(database, id, current_time());
  transaction.commit();
  print_outcome(labels, messages, correspondents, options, database);

  // A running daemon renews its copy by itself.
  if (!find_running_daemon(settings.state_dir)) RecentCopy(settings.state_dir).remove();
  spool.remove_debris();
  remove_stale_temporaries(settings.state_dir);
  database.scrub();
  forget_history(filter, false, settings);
  return status;
}

}  // namespace

Action forget_command(Arguments& arguments) {
  auto options = std::make_shared<ForgetOptions>();
  options->mail.declare_paths(arguments);
  arguments.list("--id", "ID", options->ids, "A message, by the id that --dry-run printed");
  options->labels.declare(arguments);
  arguments.flag("--reports", options->reports,
                 "Only reports and correspondents, so that imported mail stays");
  arguments.flag("--set-aside", options->set_aside, "Only labels that training has set aside");
  arguments.flag("--dry-run", options->dry_run, "Show what would be forgotten, and change nothing");
  arguments.examples(
      "TIME is local, as 2027-01-31 or 2027-01-31T14:05, or an age such as 90m, 12h or 7d.\n"
      "Example: nbmilter forget --user ann@example.org --reports --since 2d --dry-run");
  return [options](const Invocation& invocation) { return forget(*options, invocation.settings()); };
}

}  // namespace nbmilter
