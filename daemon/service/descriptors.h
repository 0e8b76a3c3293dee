// Looks after libmilter's descriptors where libmilter does not.
#pragma once

#include <chrono>
#include <ctime>

#include "daemon/service/listener.h"

namespace nbmilter {

void raise_descriptor_limit();

// Pauses the listener while descriptors are short, since libmilter's accept loop would spin. New connections
// then wait in the kernel's queue. Also sees that no connection stays unread.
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
