#include "daemon/service/trap_job.h"

#include <fmt/format.h>

#include "core/store/spool.h"
#include "daemon/service/log.h"

namespace nbmilter {
namespace {

constexpr const char* kReporter = "spam_traps";
// Anyone can write to a trap, so this bounds what they can put on the disk.
constexpr size_t kMostInAnHour = 1000;
constexpr size_t kMostBytesInAnHour = 20 << 20;

class TrapReporter {
 public:
  void operator()(const RecorderRound& round) {
    const Spool spool(round.settings.state_dir);
    std::vector<Lesson> reports;
    size_t batch_bytes = 0;
    for (const auto& [time, outcome] : round.deliveries) {
      if (!outcome.record || !is_trapped(outcome.findings) || !has_room()) continue;
      const Lesson& report =
          reports.emplace_back(Lesson::of(*outcome.record, Label::spam, kReporter, true, time));
      ++count_;
      bytes_ += report.packed_record.size();
      batch_bytes += report.packed_record.size();
      if (batch_bytes < kSpoolBatchBytes) continue;
      spool.add(std::exchange(reports, {}));
      batch_bytes = 0;
    }
    if (!reports.empty()) spool.add(reports);
  }

 private:
  bool has_room() {
    const auto hour =
        std::chrono::floor<std::chrono::hours>(std::chrono::steady_clock::now().time_since_epoch());
    if (std::exchange(hour_, hour) != hour) count_ = bytes_ = 0;
    if (count_ < kMostInAnHour && bytes_ < kMostBytesInAnHour) return true;
    if (std::exchange(warned_in_, hour) != hour)
      log(Level::warning,
          fmt::format("the spam traps have reported {} messages, the most for this hour", count_));
    return false;
  }

  std::chrono::hours hour_{-1};
  std::chrono::hours warned_in_{-1};
  size_t count_ = 0;
  size_t bytes_ = 0;
};

}  // namespace

RecorderJob reporting_trapped_mail() {
  return TrapReporter();
}

}  // namespace nbmilter
