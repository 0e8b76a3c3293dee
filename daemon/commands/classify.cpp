#include <fmt/format.h>

#include <memory>

#include "core/text/escape.h"
#include "daemon/commands/command.h"
#include "daemon/commands/mail_arguments.h"
#include "daemon/commands/result.h"
#include "daemon/console/output.h"
#include "daemon/site/privileges.h"

namespace nbmilter {
namespace {

struct ClassifyOptions {
  MailArguments mail;
  std::string user;
  std::string format = "text";
};

std::string text_line(std::string_view source, const Judgement& judgement, const Settings& settings) {
  const std::string_view verdict = verdict_of(judgement, settings);
  if (!judgement.score) return fmt::format("{} {}\n", verdict, printable(source));
  return fmt::format("{:<4} {:8.3f} {:.4f} {}\n", verdict, judgement.score->log_odds,
                     judgement.score->probability, printable(source));
}

int classify(const ClassifyOptions& options, const Settings& settings) {
  const Knowledge knowledge = live_knowledge(settings);
  const std::vector<std::string> recipients = as_recipients(options.user);
  const bool as_json = options.format == "json";
  const auto work = [&](const Mail& mail) {
    const Judgement judgement = judge(read_message(mail.record), recipients, knowledge);
    return [line = as_json ? json_result_line(mail.source, judgement, settings)
                           : text_line(mail.source, judgement, settings)] { fmt::print("{}", line); };
  };
  ReadSummary summary;
  as_caller([&] { summary = read_mail(options.mail.inputs(), settings.site_marks(), work); });
  return report_skipped(summary);
}

}  // namespace

Action classify_command(Arguments& arguments) {
  auto options = std::make_shared<ClassifyOptions>();
  options->mail.declare_paths(arguments);
  options->mail.declare_index(arguments);
  arguments.text("--user", "NAME", options->user,
                 "Judge as for this user or recipient, with their corrections");
  arguments.choice("--format", options->format, {"text", "json"},
                   "text has the columns verdict, score, probability and source; json has one object a line");
  arguments.examples(
      "Examples:\n  nbmilter classify < message.eml\n  nbmilter classify --format json ~/Maildir");
  return [options](const Invocation& invocation) { return classify(*options, invocation.settings()); };
}

}  // namespace nbmilter
