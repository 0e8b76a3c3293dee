#pragma once

#include <chrono>
#include <string>

namespace nbmilter {

// Lets something be done when its subject changes, and otherwise once a minute.
class Throttle {
 public:
  bool is_due(const std::string& subject = {}) {
    const auto now = std::chrono::steady_clock::now();
    if (subject == subject_ && now < next_) return false;
    subject_ = subject;
    next_ = now + std::chrono::minutes(1);
    return true;
  }

 private:
  std::string subject_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace nbmilter
