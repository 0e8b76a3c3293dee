#include "daemon/commands/past_account.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text/ascii.h"
#include "core/text/escape.h"
#include "daemon/commands/result.h"
#include "daemon/console/times.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

Knowledge knowledge_then(const std::string& model, const Knowledge& today, const Settings& settings) try {
  return model == today.model.id ? today : Knowledge::of(load_kept_model(settings, model), settings.prior);
} catch (const Failure&) {
  return today;
}

// Nothing for an empty value.
std::string lines(std::string_view name, std::string_view value) {
  std::string text;
  while (!value.empty())
    text += fmt::format("{:9}{}\n", std::exchange(name, ""), printable(take_until(value, '\n')));
  return text;
}

std::string line(std::string_view name, std::string_view value) {
  return lines(name, printable(value));
}

std::string scored(std::string_view verdict, std::optional<double> score, std::string_view model) {
  if (!score) return std::string(verdict);
  return fmt::format("{}, score {:.3f}, probability {:.4f}, model {}", verdict, *score, logistic(*score),
                     model);
}

std::string describe(const HistoryRow& row) {
  std::string action = row.action;
  if (!row.would.empty()) action += " in place of " + row.would;
  if (!row.reason.empty()) action += ", for the reason " + row.reason;
  return line("Source:", fmt::format("queue id {} at {}", row.queue_id, format_time(row.time))) +
         line("Client:", fmt::format("{}[{}], HELO {}", row.client_name, row.client,
                                     row.helo.empty() ? "-" : row.helo)) +
         line("Login:", row.login) + line("Sender:", row.sender.empty() ? "<>" : row.sender) +
         line("From:", row.from) + line("To:", fmt::to_string(fmt::join(row.recipients, ", "))) +
         line("Verdict:", scored(row.verdict, row.score(), row.model)) + line("Action:", action);
}

}  // namespace

PastAccount::PastAccount(const PastMessage& message, const Settings& settings, size_t top)
    : row_(message.row), settings_(settings) {
  for (const auto& [name, log_odds] : row_.shares) shares_.push_back({name, log_odds});
  if (!message.record) return;
  const Knowledge today = live_knowledge(settings);
  account_ = account_for(*message.record, knowledge_then(row_.model, today, settings), top);
  account_->judgement.shares = shares_;
  today_ = judge(account_->message, today);
}

Json PastAccount::json() const {
  const std::optional<double> score = row_.score();
  Json json = json_of(row_);
  json["probability"] = score ? Json(logistic(*score)) : Json();
  json["shares"] = shares_as_json(shares_);
  if (!account_) return json;
  json.update(account_as_json(*account_));
  json["features_model"] = account_->judgement.model;
  json["today"] = json_result(row_.queue_id, today_, settings_);
  return json;
}

std::string PastAccount::text() const {
  std::string text = describe(row_);
  if (!account_) return text + lines("Note:", where_to_find(row_)) + shares_as_text(shares_);
  if (today_.score && today_.model != row_.model)
    text += line("Today:", scored(verdict_of(today_, settings_), today_.score->log_odds, today_.model));
  if (account_->judgement.model != row_.model)
    text += line("Note:",
                 "its model is not at hand, so the shares are as they were and the features are today's");
  return text + account_as_text(*account_);
}

}  // namespace nbmilter
