// The one thread that writes down what the daemon has decided. Mail never waits for it.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "core/os/throttle.h"
#include "core/store/store.h"
#include "daemon/milter/session.h"

namespace nbmilter {

struct Delivery {
  Timestamp time = 0;
  SessionOutcome outcome;  // with its record only if the message was held, refused or trapped
};

struct RecorderRound {
  const Settings& settings;
  std::span<const Delivery> deliveries;  // since the round before; often none
};

// Called a few times a second. What it throws is logged, and the round's messages count as dropped.
using RecorderJob = std::function<void(const RecorderRound&)>;

class Recorder {
 public:
  static constexpr size_t kMaxWaitingBytes = 16 << 20;

  Recorder(SnapshotSource snapshot, std::vector<RecorderJob> jobs);
  Recorder(const Recorder&) = delete;
  ~Recorder();

  // Drops the message if too much is waiting. Safe from any thread.
  void add(SessionOutcome outcome);
  // Has a last round run, and waits a few seconds at most for it.
  void finish();

 private:
  bool is_due() const { return is_finishing_ || waiting_bytes_ > kMaxWaitingBytes / 4; }
  void work();
  void run_jobs(const RecorderRound& round);

  SnapshotSource snapshot_;
  std::vector<RecorderJob> jobs_;
  Throttle complaints_;
  Throttle warnings_;
  size_t owned_up_to_ = 0;

  std::mutex mutex_;  // for the rest
  std::condition_variable changed_;
  std::vector<Delivery> waiting_;
  size_t waiting_bytes_ = 0;
  bool is_finishing_ = false;
  bool has_finished_ = false;
  std::thread thread_;
};

// Messages that were not recorded, because the disk was slow or failed.
size_t unrecorded_messages();

}  // namespace nbmilter
