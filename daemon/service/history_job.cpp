#include "daemon/service/history_job.h"

#include <fmt/format.h>

#include "core/history/expiry.h"
#include "core/history/history.h"
#include "core/mail/address.h"
#include "core/os/throttle.h"
#include "daemon/site/running_daemon.h"

namespace nbmilter {
namespace {

// Messages queue up meanwhile, as when `forget` rewrites the file.
constexpr Timeouts kHistoryTimeouts{std::chrono::seconds(30), std::chrono::seconds(30)};
// The MTA's queue is often on the same disk.
constexpr uintmax_t kSpareMegabytes = 100;

NewRow row_for(const Delivery& delivery) {
  const auto& [envelope, from_field, record, findings, decision, duration] = delivery.outcome;
  HistoryRow row;
  row.time = delivery.time;
  row.queue_id = envelope.queue_id;
  if (envelope.client.address) row.client = text_of(*envelope.client.address);
  row.client_name = envelope.client.name;
  row.helo = envelope.client.helo;
  row.login = envelope.login;
  row.sender = envelope.sender;
  row.from = mail_address(from_field);
  row.recipients = envelope.recipients;
  row.verdict = name_of(decision.verdict);
  row.action = name_of(decision.disposition);
  if (decision.reprieve) row.would = name_of(decision.reprieve->from);
  row.reason = reason_for(findings, decision);
  row.limits = findings.judgement.limits.names();
  row.model = findings.judgement.model;
  row.shares.reserve(findings.judgement.shares.size());
  for (const auto& [name, log_odds] : findings.judgement.shares) row.shares.emplace_back(name, log_odds);
  cut_to_size(row);
  const bool keeps_text = record && (row.is_held() || row.is_refused());
  return {std::move(row), keeps_text ? pack_record(*record) : ""};
}

std::vector<NewRow> rows_for(const RecorderRound& round) {
  std::vector<NewRow> rows;
  if (round.settings.history_days == 0) return rows;
  rows.reserve(round.deliveries.size());
  for (const Delivery& delivery : round.deliveries) {
    if (delivery.outcome.envelope.queue_id != kDoctorQueueId) rows.push_back(row_for(delivery));
  }
  return rows;
}

void require_room(const std::filesystem::path& state_dir) {
  if (std::filesystem::space(state_dir).available >> 20 >= kSpareMegabytes) return;
  throw Failure(EX_IOERR, fmt::format("no history is written while the disk of {} has under {} MB free",
                                      state_dir.string(), kSpareMegabytes));
}

class HistoryWriter {
 public:
  void operator()(const RecorderRound& round) {
    const Settings& settings = round.settings;
    const std::vector<NewRow> rows = rows_for(round);
    const bool is_time_to_expire = expiries_.is_due(std::to_string(settings.history_days)) || is_behind_;
    if (rows.empty() && !is_time_to_expire) return;
    // A file that was removed is made anew, and a connection that has failed is not used again.
    std::shared_ptr<Database> history = std::move(history_);
    if (!std::filesystem::exists(history_path(settings.state_dir))) {
      history.reset();
      if (rows.empty()) return;
    }
    if (!history) history = open_history(settings.state_dir, kHistoryTimeouts);
    is_behind_ = false;
    is_behind_ = expire_rows(*history, {current_time() - static_cast<int64_t>(settings.history_days) * kDay,
                                        static_cast<int64_t>(settings.history_megabytes) << 20});
    if (!rows.empty()) {
      require_room(settings.state_dir);
      append_rows(*history, rows);
    }
    history_ = std::move(history);
  }

 private:
  std::shared_ptr<Database> history_;
  Throttle expiries_;
  bool is_behind_ = false;
};

}  // namespace

RecorderJob writing_the_history() {
  return HistoryWriter();
}

}  // namespace nbmilter
