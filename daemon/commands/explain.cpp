#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "core/text/escape.h"
#include "daemon/commands/command.h"
#include "daemon/commands/mail_arguments.h"
#include "daemon/commands/result.h"
#include "daemon/console/output.h"
#include "daemon/site/privileges.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

using Clue = Explanation::Clue;

constexpr size_t kShownTextBytes = 200;
constexpr size_t kShownPassageBytes = 1200;
constexpr size_t kShownClueBytes = 70;

struct ExplainOptions {
  MailArguments mail;
  std::string format = "text";
  std::string model_id;
  size_t top = 7;
};

struct Account {
  Message message;
  Judgement judgement;
  Explanation explanation;
  std::vector<Clue> toward_spam;
  std::vector<Clue> toward_ham;

  bool has_hidden_text() const {
    return std::ranges::any_of(message.parts, [](const Part& part) { return part.hidden_bytes > 0; });
  }
};

std::vector<Clue> strongest(std::vector<Clue> clues, double direction, size_t most) {
  std::erase_if(clues, [&](const Clue& clue) { return clue.log_odds * direction <= 0; });
  std::ranges::stable_sort(clues, std::greater(),
                           [&](const Clue& clue) { return clue.log_odds * direction; });
  clues.resize(std::min(clues.size(), most));
  return clues;
}

Account account_for(const Record& record, const Knowledge& knowledge, size_t top) {
  Account account;
  account.message = read_message(record);
  account.judgement = judge(account.message, knowledge);
  account.explanation = explain(account.message, knowledge, account.judgement);
  account.toward_spam = strongest(account.explanation.clues, 1, top);
  account.toward_ham = strongest(account.explanation.clues, -1, top);
  return account;
}

Json clues_as_json(const std::vector<Clue>& clues) {
  Json list = Json::array();
  for (const Clue& clue : clues) {
    list.push_back({{"feature", clue.text},
                    {"share", clue.share},
                    {"score", clue.log_odds},
                    {"spam", clue.spam_count},
                    {"ham", clue.ham_count}});
  }
  return list;
}

std::string as_json(const Account& account, std::string_view source, const Settings& settings) {
  Json json = json_result(source, account.judgement, settings);
  json["subject"] = account.message.subject;
  json["text"] = account.message.text();
  json["links"] = account.message.linked_hosts();
  json["has_hidden_text"] = account.has_hidden_text();
  json["passage"] = account.explanation.passage;
  json["passage_decided"] = account.explanation.passage_decided;
  json["shares"] = Json::object();
  for (const auto& [name, log_odds] : account.judgement.shares) json["shares"][std::string(name)] = log_odds;
  json["toward_spam"] = clues_as_json(account.toward_spam);
  json["toward_ham"] = clues_as_json(account.toward_ham);
  return json_line(json);
}

std::string shortened(std::string text, size_t size) {
  const bool is_long = text.size() > size;
  text.resize(utf8_prefix(text, size).size());
  std::ranges::replace(text, '\n', ' ');
  return printable(text) + (is_long ? "..." : "");
}

std::string clues_as_text(std::string_view title, const std::vector<Clue>& clues) {
  if (clues.empty()) return "";
  std::string table = fmt::format("\n{:<11} {:>7} {:>7}  {:<18} feature\n", title, "spam", "ham", "share");
  for (const Clue& clue : clues) {
    table += fmt::format("{:+11.3f} {:7} {:7}  {:<18} {}\n", clue.log_odds, clue.spam_count, clue.ham_count,
                         clue.share, shortened(clue.text, kShownClueBytes));
  }
  return table;
}

std::string as_text(const Account& account, std::string_view source, const Settings& settings) {
  const Judgement& result = account.judgement;
  std::string text = fmt::format("Source:  {}\nVerdict: {}", printable(source), verdict_of(result, settings));
  if (result.score) {
    text += fmt::format(", score {:.3f}, probability {:.4f} (threshold {}), model {}", result.score->log_odds,
                        result.score->probability, settings.threshold, result.model);
  }
  text += fmt::format("\nSubject: {}\nText:    {}\n", shortened(account.message.subject, kShownTextBytes),
                      shortened(account.message.text(), kShownTextBytes));
  if (const Explanation& explanation = account.explanation; explanation.passage_decided) {
    text +=
        fmt::format("Passage: {}\nNote:    this passage and the bare header decided, not the whole message\n",
                    shortened(explanation.passage, kShownPassageBytes));
  } else if (!explanation.passage.empty()) {
    text += fmt::format("Passage: {}\n", shortened(explanation.passage, kShownTextBytes));
  }
  if (account.has_hidden_text()) text += "Note:    its HTML also has hidden text, which is not shown here\n";
  if (result.limits.any())
    text += fmt::format("Note:    it is past the limits on {}\n", result.limits.names());
  if (!result.shares.empty()) text += "\nShares of the score\n";
  for (size_t index = 0; index < result.shares.size(); ++index) {
    const auto& [name, log_odds] = result.shares[index];
    const bool ends_row = index % 3 == 2 || index + 1 == result.shares.size();
    text += fmt::format("{:+9.3f} {:<{}}{}", log_odds, name, ends_row ? 1 : 20, ends_row ? "\n" : "");
  }
  return text + clues_as_text("Toward spam", account.toward_spam) +
         clues_as_text("Toward ham", account.toward_ham);
}

int explain_mail(const ExplainOptions& options, const Settings& settings) {
  const Knowledge knowledge =
      options.model_id.empty()
          ? live_knowledge(settings)
          : settings.applied_to(Knowledge::of(load_kept_model(settings, options.model_id)));
  const bool is_json = options.format == "json";
  bool is_first = true;
  return report_skipped(
      read_mail_as_caller(options.mail.inputs(), settings.site_marks(), [&](const Mail& mail) {
        const Account account = account_for(mail.record, knowledge, options.top);
        return [&, text = is_json ? as_json(account, mail.source, settings)
                                  : as_text(account, mail.source, settings)] {
          fmt::print("{}{}", is_first || is_json ? "" : "\n", text);
          is_first = false;
        };
      }));
}

}  // namespace

Action explain_command(Arguments& arguments) {
  auto options = std::make_shared<ExplainOptions>();
  options->mail.declare_paths(arguments);
  arguments.choice("--format", options->format, {"text", "json"},
                   "json has one object a message, with all of its text");
  arguments.text("--model", "ID", options->model_id, "Use the kept model that an X-Spam-Status header names");
  arguments.number("--top", options->top, 1, 10000, "How many features to list each way (default 7)");
  arguments.examples(
      "Examples:\n  nbmilter explain message.eml\n  nbmilter explain --model 3fa2c1d0 < message.eml");
  return [options](const Invocation& invocation) { return explain_mail(*options, invocation.settings()); };
}

}  // namespace nbmilter
