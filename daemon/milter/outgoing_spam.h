#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

namespace nbmilter {

// How much spam each login has sent through this daemon in the last hour. Safe from any thread.
class OutgoingSpam {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // Counts one more, and returns the login's count with it.
  size_t add(const std::string& login, Time now);
  // Without the logins that have sent none.
  std::map<std::string, size_t> counts(Time now);

 private:
  void expire(Time now);

  std::mutex mutex_;
  std::map<std::chrono::minutes, std::map<std::string, size_t>> by_minute_;
  std::map<std::string, size_t> totals_;
};

// The daemon's own. It outlasts reloads.
OutgoingSpam& outgoing_spam();

}  // namespace nbmilter
