#include "daemon/milter/outgoing_spam.h"

namespace nbmilter {
namespace {

std::chrono::minutes minute_of(OutgoingSpam::Time time) {
  return std::chrono::floor<std::chrono::minutes>(time.time_since_epoch());
}

}  // namespace

size_t OutgoingSpam::add(const std::string& login, Time now) {
  const std::lock_guard lock(mutex_);
  expire(now);
  ++by_minute_[minute_of(now)][login];
  return ++totals_[login];
}

std::map<std::string, size_t> OutgoingSpam::counts(Time now) {
  const std::lock_guard lock(mutex_);
  expire(now);
  return totals_;
}

void OutgoingSpam::expire(Time now) {
  while (!by_minute_.empty() && by_minute_.begin()->first + std::chrono::hours(1) <= minute_of(now)) {
    for (const auto& [login, count] : by_minute_.begin()->second) {
      totals_[login] -= count;
      if (totals_[login] == 0) totals_.erase(login);
    }
    by_minute_.erase(by_minute_.begin());
  }
}

OutgoingSpam& outgoing_spam() {
  static OutgoingSpam instance;
  return instance;
}

}  // namespace nbmilter
