#include "daemon/commands/past_message.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/history/counts.h"
#include "core/text/escape.h"
#include "daemon/console/times.h"
#include "daemon/site/site_history.h"

namespace nbmilter {
namespace {

[[noreturn]] void fail_to_find(const std::string& queue_id, const Settings& settings) {
  if (settings.history_days == 0) throw Failure(EX_NOINPUT, "there is no history, since history_days is off");
  throw Failure(EX_NOINPUT,
                fmt::format("queue id {} is not in this host's history, which keeps up to {} days\n"
                            "each host has its own, so ask the one that the bounce or the mail log names",
                            printable(queue_id), settings.history_days));
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

}  // namespace

void QueueIdArguments::declare(Arguments& arguments) {
  arguments.text("--queue-id", "ID", queue_id, "A message in the history, in place of PATH");
  arguments.text("--at", "TIME", at, "If several have had that id: the one nearest to TIME");
}

bool QueueIdArguments::is_given(bool other_mail_is_named) const {
  if (queue_id.empty() && !at.empty()) throw Failure(EX_USAGE, "--at needs --queue-id");
  if (!queue_id.empty() && other_mail_is_named) throw Failure(EX_USAGE, "name either files or --queue-id");
  return !queue_id.empty();
}

std::vector<PastMessage> find_past_messages(const QueueIdArguments& named, const Settings& settings) {
  const std::unique_ptr<Database> history = open_site_history(settings);
  if (!history) fail_to_find(named.queue_id, settings);
  std::vector<PastMessage> found;
  search_rows(*history, {.queue_id = named.queue_id}, [&](HistoryRow row) {
    found.push_back({std::move(row), std::nullopt});
    return true;
  });
  if (found.empty()) fail_to_find(named.queue_id, settings);
  if (!named.at.empty()) {
    const Timestamp at = parse_time(named.at, current_time());
    const auto distance = [at](const PastMessage& one) {
      return std::abs(one.row.time / kSecond - at / kSecond);
    };
    found = {std::ranges::min(found, {}, distance)};
  }
  for (PastMessage& message : found) message.record = kept_record(*history, message.row);
  return found;
}

PastMessage find_past_message(const QueueIdArguments& named, const Settings& settings) {
  std::vector<PastMessage> found = find_past_messages(named, settings);
  if (found.size() == 1) return std::move(found.front());
  std::string choices;
  for (const auto& [row, record] : found)
    choices +=
        fmt::format("\n--at {} for the {} of <{}>", format_time(row.time), row.action, printable(row.sender));
  throw Failure(EX_USAGE, fmt::format("{} messages have had queue id {}; add one of these:{}", found.size(),
                                      printable(named.queue_id), choices));
}

Lesson report_of(const PastMessage& message, Label label, const std::string& user) {
  if (!message.record) throw Failure(EX_NOINPUT, where_to_find(message.row));
  return Lesson::of(*message.record, label, user_name(user), true, current_time());
}

void count_as_wanted(const HistoryRow& row, const Settings& settings) {
  if (const auto history = open_site_history(settings)) count_rescue(*history, row);
}

std::string where_to_find(const HistoryRow& row) {
  const std::string why = "its text has made way for newer mail, under history_megabytes\n";
  if (row.is_held()) return why + "if it is still held, the MTA's queue has it";
  if (row.is_refused()) return why + "only its sender has it";
  if (row.action == "tempfail") return "it was deferred, so its sender will try again under another queue id";
  return fmt::format(
      "it was delivered, so its text was not kept\n"
      "take it from the mailbox of {}, where its Received field has \"id {}\"",
      row.recipients.empty() ? "its recipient" : printable(row.recipients.front()), printable(row.queue_id));
}

Json json_of(const HistoryRow& row) {
  const std::optional<double> score = row.score();
  return {{"time", format_time(row.time)},
          {"queue_id", text_or_null(row.queue_id)},
          {"client", text_or_null(row.client)},
          {"client_name", text_or_null(row.client_name)},
          {"helo", text_or_null(row.helo)},
          {"login", text_or_null(row.login)},
          {"sender", row.sender},
          {"from", text_or_null(row.from)},
          {"recipients", row.recipients},
          {"verdict", row.verdict},
          {"score", score ? Json(*score) : Json()},
          {"action", row.action},
          {"would", text_or_null(row.would)},
          {"reason", text_or_null(row.reason)},
          {"model", text_or_null(row.model)},
          {"limits", row.limits}};
}

}  // namespace nbmilter
