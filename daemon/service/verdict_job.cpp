#include "daemon/service/verdict_job.h"

#include <fmt/format.h>

#include "daemon/service/log.h"
#include "daemon/site/removed_verdicts.h"
#include "daemon/site/running_daemon.h"

namespace nbmilter {
namespace {

constexpr std::chrono::hours kBetweenWarnings(1);

class VerdictCounter {
 public:
  void operator()(const RecorderRound& round) {
    if (!verdicts_) verdicts_.emplace(round.settings);
    if (!verdicts_->is_for(round.settings)) {
      // This round's messages may have been judged under the old names.
      verdicts_.emplace(round.settings);
      return;
    }
    bool has_removed_spam = false;
    for (const auto& [time, outcome] : round.deliveries) {
      if (outcome.envelope.queue_id == kDoctorQueueId) continue;
      verdicts_->add(outcome.decision.removed_verdict);
      has_removed_spam = has_removed_spam || outcome.decision.removed_verdict == IncomingVerdict::spam;
    }
    verdicts_->save();
    if (has_removed_spam && verdicts_->suggest_another_filter()) warn(*verdicts_);
  }

 private:
  void warn(const RemovedVerdicts& verdicts) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_warning_) return;
    next_warning_ = now + kBetweenWarnings;
    log(Level::warning, fmt::format("removed {}; if another filter of yours wrote them, the spam that it "
                                    "catches reaches the inbox: run `nbmilter doctor`",
                                    verdicts.text()));
  }

  std::optional<RemovedVerdicts> verdicts_;
  std::chrono::steady_clock::time_point next_warning_;
};

}  // namespace

RecorderJob counting_removed_verdicts() {
  return VerdictCounter();
}

}  // namespace nbmilter
