#include "daemon/service/recorder.h"

#include <fmt/format.h>

#include <atomic>

#include "daemon/service/log.h"

namespace nbmilter {
namespace {

using namespace std::chrono_literals;

// A write costs much the same for one row as for a hundred.
constexpr auto kRecorderRound = 250ms;
constexpr auto kFinishLimit = 3s;

std::atomic<size_t> dropped = 0;

// The Subject and the header edits are of no more use, and a record only if it is kept or reported.
void strip(SessionOutcome& outcome) {
  const Disposition disposition = outcome.decision.disposition;
  const bool is_kept = disposition == Disposition::quarantine || disposition == Disposition::reject;
  if (!is_kept && !is_trapped(outcome.findings)) outcome.record.reset();
  outcome.findings.subject.reset();
  outcome.decision.edits.clear();
}

// Roughly.
size_t memory_of(const SessionOutcome& outcome) {
  const Envelope& envelope = outcome.envelope;
  size_t bytes = 2 * sizeof(Delivery) + outcome.from_field.size() + envelope.sender.size() +
                 envelope.client.helo.size() +
                 (outcome.record ? outcome.record->excerpt.bytes.capacity() : 0);
  for (const std::string& recipient : envelope.recipients) bytes += sizeof(std::string) + recipient.size();
  return bytes;
}

}  // namespace

Recorder::Recorder(SnapshotSource snapshot, std::vector<RecorderJob> jobs)
    : snapshot_(std::move(snapshot)), jobs_(std::move(jobs)), thread_([this] { work(); }) {}

Recorder::~Recorder() {
  finish();
  if (thread_.joinable()) thread_.join();
}

void Recorder::add(SessionOutcome outcome) {
  strip(outcome);
  const size_t bytes = memory_of(outcome);
  const std::lock_guard lock(mutex_);
  if (waiting_bytes_ + bytes > kMaxWaitingBytes) {
    ++dropped;
    return;
  }
  waiting_.push_back({current_time(), std::move(outcome)});
  waiting_bytes_ += bytes;
  if (is_due()) changed_.notify_all();
}

void Recorder::finish() {
  std::unique_lock lock(mutex_);
  is_finishing_ = true;
  changed_.notify_all();
  const bool is_in_time = changed_.wait_for(lock, kFinishLimit, [this] { return has_finished_; });
  lock.unlock();
  if (is_in_time && thread_.joinable()) thread_.join();
}

void Recorder::work() {
  std::vector<Delivery> deliveries;
  std::unique_lock lock(mutex_);
  while (!has_finished_) {
    changed_.wait_for(lock, kRecorderRound, [this] { return is_due(); });
    const bool is_last = is_finishing_;
    deliveries.swap(waiting_);
    waiting_bytes_ = 0;
    lock.unlock();
    run_jobs({snapshot_()->settings, deliveries});
    deliveries.clear();
    lock.lock();
    has_finished_ = is_last;
  }
  changed_.notify_all();
}

void Recorder::run_jobs(const RecorderRound& round) {
  bool has_failed = false;
  for (const RecorderJob& job : jobs_) {
    try {
      job(round);
    } catch (const std::exception& error) {
      has_failed = true;
      if (complaints_.is_due(error.what())) log(Level::error, error.what());
    }
  }
  if (has_failed) dropped += round.deliveries.size();
  if (const size_t total = dropped; total > owned_up_to_ && warnings_.is_due()) {
    log(Level::warning, fmt::format("messages are missing from the history; dropped={}",
                                    total - std::exchange(owned_up_to_, total)));
  }
}

size_t unrecorded_messages() {
  return dropped;
}

}  // namespace nbmilter
