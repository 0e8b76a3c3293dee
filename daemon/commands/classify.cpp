#include <fmt/core.h>

#include <memory>

#include "core/text/escape.h"
#include "daemon/commands/command.h"
#include "daemon/commands/mail_arguments.h"
#include "daemon/commands/output.h"
#include "daemon/commands/result.h"

namespace nbmilter {
namespace {

struct ClassifyOptions {
  MailArguments mail;
  std::string format = "text";
};

std::string text_line(const MessageResult& result, std::string_view source) {
  if (!result.score) return fmt::format("{} {}\n", result.verdict, printable(source));
  return fmt::format("{:<4} {:8.3f} {:.4f} {}\n", result.verdict, result.score->log_odds,
                     result.score->probability, printable(source));
}

int classify(const ClassifyOptions& options, const Settings& settings) {
  const auto model = load_live_model(settings.state_dir);
  remark_on_model(model.get(), settings);
  const bool as_json = options.format == "json";
  return report_skipped(read_mail(options.mail.inputs(), settings.site_marks(), [&](const Mail& mail) {
    const MessageResult result(mail.excerpt, model.get(), settings);
    return [line = as_json ? "{" + result.json_members(mail.source) + "}\n"
                           : text_line(result, mail.source)] { fmt::print("{}", line); };
  }));
}

}  // namespace

Action classify_command(Arguments& arguments) {
  auto options = std::make_shared<ClassifyOptions>();
  options->mail.declare_paths(arguments);
  options->mail.declare_index(arguments);
  arguments.choice("--format", options->format, {"text", "json"},
                   "text has the columns verdict, score, probability and source; json has one object a line");
  arguments.examples(
      "Examples:\n  nbmilter classify < message.eml\n  nbmilter classify --format json ~/Maildir");
  return [options](const Invocation& invocation) { return classify(*options, invocation.settings()); };
}

}  // namespace nbmilter
