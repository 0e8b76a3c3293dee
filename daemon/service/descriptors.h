// libmilter's accept loop spins while the process has no descriptor left.
#pragma once

#include <chrono>
#include <ctime>

#include "daemon/service/sockets.h"

namespace nbmilter {

void raise_descriptor_limit();

// Pauses the listener while descriptors are short. New connections then wait in the kernel's queue.
class DescriptorWatch {
 public:
  explicit DescriptorWatch(Listener& listener) : listener_(listener) {}

  // Returns how soon to look again.
  timespec look();

 private:
  Listener& listener_;
  bool is_paused_ = false;
  std::chrono::steady_clock::time_point alert_until_;
};

}  // namespace nbmilter
