#include "daemon/service/descriptors.h"

#include <sys/resource.h>
#include <unistd.h>

#include <vector>

#include "daemon/service/log.h"

namespace nbmilter {
namespace {

constexpr size_t kFreeToResume = 8;
// A shortage tends to come back as soon as the listener resumes.
constexpr std::chrono::seconds kAlertTime(10);
constexpr timespec kAlertInterval{0, 10'000'000};
constexpr timespec kUsualInterval{0, 200'000'000};

bool has_free_descriptors(size_t count, int any_open) {
  std::vector<Descriptor> taken;
  while (taken.size() < count) {
    if (!taken.emplace_back(dup(any_open))) return false;
  }
  return true;
}

}  // namespace

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

timespec DescriptorWatch::look() {
  const auto now = std::chrono::steady_clock::now();
  const bool is_short = !has_free_descriptors(is_paused_ ? kFreeToResume : 1, listener_.descriptor());
  if (is_short != is_paused_) is_short ? listener_.pause() : listener_.resume();
  is_paused_ = is_short;
  if (is_short && now >= alert_until_) {
    log(Level::error, "out of file descriptors, so new connections must wait; raise LimitNOFILE");
  }
  if (is_short) alert_until_ = now + kAlertTime;
  return now < alert_until_ ? kAlertInterval : kUsualInterval;
}

}  // namespace nbmilter
