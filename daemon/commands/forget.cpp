#include <fmt/core.h>

#include "core/store/spool.h"
#include "daemon/commands/command.h"
#include "daemon/commands/mail_arguments.h"
#include "daemon/console/output.h"
#include "daemon/console/times.h"
#include "daemon/site/importing.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

struct Options {
  MailArguments mail;
  std::vector<std::string> ids;
  std::vector<std::string> users;
  std::vector<std::string> since;
  std::vector<std::string> until;
};

// Lists are used so that an empty value, as from an unset shell variable, is not taken for no limit.
std::optional<LabelFilter> filter_of(const Options& options) {
  if (options.users.empty() && options.since.empty() && options.until.empty()) return std::nullopt;
  if (!options.mail.empty() || !options.ids.empty() ||
      std::max({options.users.size(), options.since.size(), options.until.size()}) > 1) {
    throw Failure(EX_USAGE, "name either messages, or at most one each of --user, --since and --until");
  }
  LabelFilter filter;
  for (const std::string& user : options.users) filter.user = user_name(user);
  for (const std::string& time : options.since) filter.since = parse_time(time, current_time());
  for (const std::string& time : options.until) filter.until = parse_time(time, current_time());
  if (filter.user == "") throw Failure(EX_USAGE, "--user needs a name");
  if (filter.since >= filter.until) throw Failure(EX_USAGE, "--since must be before --until");
  return filter;
}

int forget(const Options& options, const Settings& settings) {
  const std::optional<LabelFilter> filter = filter_of(options);
  std::vector<std::string> ids = options.ids;
  for (const std::string& id : ids) {
    if (id.size() != 32 || id.find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw Failure(EX_USAGE,
                    fmt::format("\"{}\" is not a message's id, which has 32 hexadecimal digits", id));
    }
  }
  int status = EX_OK;
  if (!filter && (ids.empty() || !options.mail.empty())) {
    status =
        report_skipped(read_lessons(options.mail.inputs(), settings.site_marks(), {},
                                    [&](const Lesson& lesson, size_t) { ids.push_back(lesson.entry.id); }));
    if (ids.empty()) throw Failure(EX_DATAERR, "there was no message to forget");
  }

  SiteStore store(settings);
  Database& database = store.database();
  store.await_training_lock();
  const Spool spool(settings.state_dir);
  spool.deliver(database, complain);
  Transaction transaction(database, Access::exclusive);
  const Forgetting done = filter ? forget_labels(database, *filter, current_time())
                                 : forget_messages(database, ids, current_time());
  transaction.commit();

  fmt::print("Forgot {} message{}.\n", done.messages, done.messages == 1 ? "" : "s");
  if (filter && done.labels > done.messages) {
    fmt::print("Took back {} more labels, of mail that is also known from elsewhere.\n",
               done.labels - done.messages);
  }
  if (done.labels > 0) fmt::print("The model changes at the next `nbmilter train`.\n");
  spool.remove_debris();
  remove_stale_temporaries(settings.state_dir);
  database.scrub();
  return status;
}

}  // namespace

Action forget_command(Arguments& arguments) {
  auto options = std::make_shared<Options>();
  options->mail.declare_paths(arguments);
  arguments.list("--id", "ID", options->ids, "A message, by the id that `train` printed");
  arguments.list("--user", "NAME", options->users, "What this user reported, or their folders gave");
  arguments.list("--since", "TIME", options->since, "What was learned at or after TIME");
  arguments.list("--until", "TIME", options->until, "What was learned before TIME");
  arguments.examples(
      "TIME is local, as 2027-01-31 or 2027-01-31T14:05, or an age such as 90m, 12h or 7d.\n"
      "Example: nbmilter forget --user ann@example.org --since 2d");
  return [options](const Invocation& invocation) { return forget(*options, invocation.settings()); };
}

}  // namespace nbmilter
