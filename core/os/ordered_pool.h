#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace nbmilter {

// Runs jobs on all cores, and the steps that they return on the owner's thread, in the order of the jobs.
// It holds a few jobs for each core, and starts no thread for a single job.
class OrderedPool {
 public:
  using Steps = std::vector<std::function<void()>>;

  OrderedPool() = default;
  // Drops the jobs that have not begun.
  ~OrderedPool();

  // Both run steps, and throw what a job or a step threw.
  void add(std::function<Steps()> job);
  void finish();

 private:
  void help_until_stopped();
  bool run_waiting_job();
  void complete_oldest();

  std::deque<std::future<Steps>> results_;
  std::vector<std::thread> helpers_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<Steps()>> waiting_;
  bool stopped_ = false;
};

}  // namespace nbmilter
