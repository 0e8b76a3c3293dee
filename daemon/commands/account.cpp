#include "daemon/commands/account.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/escape.h"

namespace nbmilter {
namespace {

using Clue = Explanation::Clue;

constexpr size_t kShownTextBytes = 200;
constexpr size_t kShownPassageBytes = 1200;
constexpr size_t kShownClueBytes = 70;

bool has_hidden_text(const Message& message) {
  return std::ranges::any_of(message.parts, [](const Part& part) { return part.hidden_bytes > 0; });
}

std::vector<Clue> strongest(std::vector<Clue> clues, double direction, size_t most) {
  std::erase_if(clues, [&](const Clue& clue) { return clue.log_odds * direction <= 0; });
  std::ranges::stable_sort(clues, std::greater(),
                           [&](const Clue& clue) { return clue.log_odds * direction; });
  clues.resize(std::min(clues.size(), most));
  return clues;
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

}  // namespace

MessageAccount account_for(const Record& record, const Knowledge& knowledge, size_t top,
                           std::span<const std::string> recipients) {
  MessageAccount account;
  account.message = read_message(record);
  account.judgement = judge(account.message, recipients, knowledge);
  account.explanation = explain(account.message, knowledge, account.judgement);
  account.toward_spam = strongest(account.explanation.clues, 1, top);
  account.toward_ham = strongest(account.explanation.clues, -1, top);
  return account;
}

Json account_as_json(const MessageAccount& account) {
  Json json;
  json["subject"] = account.message.subject;
  json["text"] = account.message.text();
  json["links"] = account.message.linked_hosts();
  json["has_hidden_text"] = has_hidden_text(account.message);
  json["passage"] = account.explanation.passage;
  json["passage_decided"] = account.explanation.passage_decided;
  json["shares"] = shares_as_json(account.judgement.shares);
  json["toward_spam"] = clues_as_json(account.toward_spam);
  json["toward_ham"] = clues_as_json(account.toward_ham);
  return json;
}

std::string account_as_text(const MessageAccount& account) {
  const Message& message = account.message;
  std::string text = fmt::format("Subject: {}\nText:    {}\n", shortened(message.subject, kShownTextBytes),
                                 shortened(message.text(), kShownTextBytes));
  if (const Explanation& explanation = account.explanation; explanation.passage_decided) {
    text +=
        fmt::format("Passage: {}\nNote:    this passage and the bare header decided, not the whole message\n",
                    shortened(explanation.passage, kShownPassageBytes));
  } else if (!explanation.passage.empty()) {
    text += fmt::format("Passage: {}\n", shortened(explanation.passage, kShownTextBytes));
  }
  if (has_hidden_text(message)) text += "Note:    its HTML also has hidden text, which is not shown here\n";
  if (message.limits.any())
    text += fmt::format("Note:    it is past the limits on {}\n", message.limits.names());
  return text + shares_as_text(account.judgement.shares) + clues_as_text("Toward spam", account.toward_spam) +
         clues_as_text("Toward ham", account.toward_ham);
}

Json shares_as_json(const Shares& shares) {
  Json json = Json::object();
  for (const auto& [name, log_odds] : shares) json[std::string(name)] = log_odds;
  return json;
}

std::string shares_as_text(const Shares& shares) {
  std::string text = shares.empty() ? "" : "\nShares of the score\n";
  for (size_t index = 0; index < shares.size(); ++index) {
    const auto& [name, log_odds] = shares[index];
    const bool ends_row = index % 3 == 2 || index + 1 == shares.size();
    text += fmt::format("{:+9.3f} {:<{}}{}", log_odds, name, ends_row ? 1 : 20, ends_row ? "\n" : "");
  }
  return text;
}

}  // namespace nbmilter
