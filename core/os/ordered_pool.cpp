#include "core/os/ordered_pool.h"

#include "core/os/platform.h"

namespace nbmilter {
namespace {

constexpr size_t kJobsPerCore = 4;

}  // namespace

OrderedPool::~OrderedPool() {
  {
    const std::lock_guard lock(mutex_);
    waiting_.clear();
    stopped_ = true;
  }
  changed_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void OrderedPool::add(std::function<Steps()> job) {
  static const size_t cores = usable_cores();
  {
    const std::lock_guard lock(mutex_);
    results_.push_back(waiting_.emplace_back(std::move(job)).get_future());
  }
  changed_.notify_one();
  if (helpers_.size() + 1 < std::min(cores, results_.size())) {
    helpers_.emplace_back([this] { help_until_stopped(); });
  }
  if (results_.size() >= cores * kJobsPerCore) complete_oldest();
}

void OrderedPool::finish() {
  while (!results_.empty()) complete_oldest();
}

void OrderedPool::help_until_stopped() {
  while (true) {
    if (run_waiting_job()) continue;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return stopped_ || !waiting_.empty(); });
    if (stopped_) return;
  }
}

bool OrderedPool::run_waiting_job() {
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return false;
  std::packaged_task<Steps()> job = std::move(waiting_.front());
  waiting_.pop_front();
  lock.unlock();
  job();
  return true;
}

void OrderedPool::complete_oldest() {
  std::future<Steps> oldest = std::move(results_.front());
  results_.pop_front();
  while (oldest.wait_for(std::chrono::seconds(0)) != std::future_status::ready && run_waiting_job()) {
  }
  for (const auto& step : oldest.get()) {
    if (step) step();
  }
}

}  // namespace nbmilter
