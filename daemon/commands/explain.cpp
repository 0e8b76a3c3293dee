#include <fmt/format.h>

#include <memory>

#include "core/text/escape.h"
#include "daemon/commands/account.h"
#include "daemon/commands/command.h"
#include "daemon/commands/correction_report.h"
#include "daemon/commands/mail_arguments.h"
#include "daemon/commands/past_account.h"
#include "daemon/commands/result.h"
#include "daemon/console/output.h"
#include "daemon/site/privileges.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

struct ExplainOptions {
  MailArguments mail;
  QueueIdArguments past;
  std::string format = "text";
  std::string model_id;
  std::string user;
  size_t top = 7;
};

std::string as_json(const MessageAccount& account, std::string_view source, const Settings& settings) {
  Json json = json_result(source, account.judgement, settings);
  json.update(account_as_json(account));
  json["correction"] = cause_of_correction(account.judgement, settings);
  return json_line(json);
}

std::string as_text(const MessageAccount& account, std::string_view source, const Settings& settings) {
  const Judgement& result = account.judgement;
  std::string text = fmt::format("Source:  {}\nVerdict: {}", printable(source), verdict_of(result, settings));
  if (result.score) {
    text += fmt::format(", score {:.3f}, probability {:.4f} (threshold {}), model {}", result.score->log_odds,
                        result.score->probability, settings.threshold, result.model);
  }
  return text + '\n' + cause_as_text(cause_of_correction(account.judgement, settings)) +
         account_as_text(account);
}

int explain_past(const ExplainOptions& options, const Settings& settings) {
  if (!options.model_id.empty()) throw Failure(EX_USAGE, "--queue-id names its own model; leave out --model");
  const char* gap = "";
  for (const PastMessage& message : find_past_messages(options.past, settings)) {
    const PastAccount account(message, settings, options.top);
    fmt::print("{}", options.format == "json" ? json_line(account.json())
                                              : std::exchange(gap, "\n") + account.text());
  }
  return EX_OK;
}

int explain_mail(const ExplainOptions& options, const Settings& settings) {
  if (options.past.is_given(!options.mail.empty())) return explain_past(options, settings);
  const Knowledge knowledge =
      options.model_id.empty()
          ? live_knowledge(settings)
          : settings.applied_to(Knowledge::of(load_kept_model(settings, options.model_id)));
  const bool is_json = options.format == "json";
  bool is_first = true;
  return report_skipped(read_mail_as_caller(options.mail.inputs(), settings.site_marks(), [&](Mail mail) {
    // Printing may ask the store, which only this command's own thread does.
    auto read = std::make_shared<Mail>(std::move(mail));
    return
        [&, read, account = account_for(read->record, knowledge, options.top, as_recipients(options.user))] {
          fmt::print(
              "{}{}", is_first || is_json ? "" : "\n",
              is_json ? as_json(account, read->source, settings) : as_text(account, read->source, settings));
          is_first = false;
        };
  }));
}

}  // namespace

Action explain_command(Arguments& arguments) {
  auto options = std::make_shared<ExplainOptions>();
  options->mail.declare_paths(arguments);
  options->past.declare(arguments);
  arguments.text("--user", "NAME", options->user,
                 "Judge as for this user or recipient, with their corrections");
  arguments.choice("--format", options->format, {"text", "json"},
                   "json has one object a message, with all of its text");
  arguments.text("--model", "ID", options->model_id, "Use the kept model that an X-Spam-Status header names");
  arguments.number("--top", options->top, 1, 10000, "How many features to list each way (default 7)");
  arguments.examples(
      "Examples:\n  nbmilter explain message.eml\n  nbmilter explain --model 3fa2c1d0 < message.eml\n"
      "  nbmilter explain --queue-id 4F2A91C07B");
  return [options](const Invocation& invocation) { return explain_mail(*options, invocation.settings()); };
}

}  // namespace nbmilter
