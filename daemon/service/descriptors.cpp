#include "daemon/service/descriptors.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "core/os/open_sockets.h"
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

// A libmilter with a pool of threads queues a burst of connections for its idle ones. If those then wait for
// the rest of a packet, the queue stands still. A new connection gets a new thread, which goes on to the
// queue.
void call_threads_for_unread_connections(const Listener& listener) {
  constexpr ptrdiff_t kMostCalls = 32;
  const ptrdiff_t unread = std::ranges::count(open_sockets(), true, &OpenSocket::has_unread_bytes);
  for (ptrdiff_t call = 0; call < std::min(unread, kMostCalls); ++call) listener.knock();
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
  if (now >= alert_until_) call_threads_for_unread_connections(listener_);
  return now < alert_until_ ? kAlertInterval : kUsualInterval;
}

}  // namespace nbmilter
