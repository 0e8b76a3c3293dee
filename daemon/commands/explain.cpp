#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "core/mail/message.h"
#include "core/text/escape.h"
#include "daemon/commands/command.h"
#include "daemon/commands/mail_arguments.h"
#include "daemon/commands/output.h"
#include "daemon/commands/result.h"
#include "daemon/learning/site_store.h"
#include "daemon/milter/gtube.h"

namespace nbmilter {
namespace {

using Clue = Explanation::Clue;

constexpr size_t kShownTextBytes = 200;
constexpr size_t kShownClueBytes = 70;

struct ExplainOptions {
  MailArguments mail;
  std::string format = "text";
  std::string model_id;
  size_t top = 7;
};

struct Account {
  MessageResult result;
  Message message;
  std::vector<Explanation::Share> shares;  // they add up to the score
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

Account account_for(const Excerpt& excerpt, const Model* model, const Settings& settings, size_t top) {
  Account account{MessageResult(excerpt, model, settings), read_message(excerpt), {}, {}, {}};
  if (has_gtube(excerpt)) {
    account.shares = {{"GTUBE test string", kGtubeLogOdds}};
  } else if (model != nullptr) {
    const Explanation explanation = model->classifier().explain(excerpt);
    account.shares = explanation.shares;
    account.shares.insert(account.shares.begin(), {"prior", logit(settings.prior)});
    account.toward_spam = strongest(explanation.clues, 1, top);
    account.toward_ham = strongest(explanation.clues, -1, top);
  }
  return account;
}

std::string clues_as_json(const std::vector<Clue>& clues) {
  std::string list;
  for (const Clue& clue : clues) {
    list += fmt::format(R"({}{{"feature":{},"share":{},"score":{},"spam":{},"ham":{}}})",
                        list.empty() ? "" : ",", json_string(clue.text), json_string(clue.share),
                        clue.log_odds, clue.spam_count, clue.ham_count);
  }
  return list;
}

std::string as_json(const Account& account, std::string_view source) {
  std::string shares;
  for (const auto& [name, log_odds] : account.shares) {
    shares += fmt::format("{}{}:{}", shares.empty() ? "" : ",", json_string(name), log_odds);
  }
  return fmt::format(
      R"({{{},"subject":{},"text":{},"has_hidden_text":{},"shares":{{{}}},"toward_spam":[{}],"toward_ham":[{}]}})"
      "\n",
      account.result.json_members(source), json_string(account.message.subject),
      json_string(account.message.text()), account.has_hidden_text(), shares,
      clues_as_json(account.toward_spam), clues_as_json(account.toward_ham));
}

std::string shortened(std::string text, size_t size) {
  const bool is_long = text.size() > size;
  text.resize(utf8_prefix(text, size).size());
  std::ranges::replace(text, '\n', ' ');
  return printable(text) + (is_long ? "..." : "");
}

std::string clues_as_text(std::string_view title, const std::vector<Clue>& clues) {
  if (clues.empty()) return "";
  std::string table = fmt::format("\n{:<11} {:>7} {:>7}  {:<13} feature\n", title, "spam", "ham", "share");
  for (const Clue& clue : clues) {
    table += fmt::format("{:+11.3f} {:7} {:7}  {:<13} {}\n", clue.log_odds, clue.spam_count, clue.ham_count,
                         clue.share, shortened(clue.text, kShownClueBytes));
  }
  return table;
}

std::string as_text(const Account& account, std::string_view source, double threshold) {
  const MessageResult& result = account.result;
  std::string text = fmt::format("Source:  {}\nVerdict: {}", printable(source), result.verdict);
  if (result.score) {
    text += fmt::format(", score {:.3f}, probability {:.4f} (threshold {}), model {}", result.score->log_odds,
                        result.score->probability, threshold, result.model_id);
  }
  text += fmt::format("\nSubject: {}\nText:    {}\n", shortened(account.message.subject, kShownTextBytes),
                      shortened(account.message.text(), kShownTextBytes));
  if (account.has_hidden_text()) text += "Note:    its HTML also has hidden text, which is not shown here\n";
  if (result.limits.any())
    text += fmt::format("Note:    it is past the limits on {}\n", result.limits.names());
  if (!account.shares.empty()) text += "\nShares of the score\n";
  for (size_t index = 0; index < account.shares.size(); ++index) {
    const auto& [name, log_odds] = account.shares[index];
    const bool ends_row = index % 3 == 2 || index + 1 == account.shares.size();
    text += fmt::format("{:+11.3f} {:<{}}{}", log_odds, name, ends_row ? 1 : 14, ends_row ? "\n" : "");
  }
  return text + clues_as_text("Toward spam", account.toward_spam) +
         clues_as_text("Toward ham", account.toward_ham);
}

int explain(const ExplainOptions& options, const Settings& settings) {
  const bool is_live = options.model_id.empty();
  const auto model =
      is_live ? load_live_model(settings.state_dir) : load_kept_model(settings, options.model_id);
  if (is_live) remark_on_model(model.get(), settings);
  const bool is_json = options.format == "json";
  bool is_first = true;
  return report_skipped(read_mail(options.mail.inputs(), settings.site_marks(), [&](const Mail& mail) {
    const Account account = account_for(mail.excerpt, model.get(), settings, options.top);
    return [&, text = is_json ? as_json(account, mail.source)
                              : as_text(account, mail.source, settings.threshold)] {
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
  return [options](const Invocation& invocation) { return explain(*options, invocation.settings()); };
}

}  // namespace nbmilter
