#include "daemon/service/systemd.h"

#include <systemd/sd-daemon.h>

#include <cstdlib>

#include "core/os/late_library.h"

namespace nbmilter {

void tell_systemd(const std::string& state) {
  if (std::getenv("NOTIFY_SOCKET") != nullptr) FROM_LIBRARY("libsystemd.so.0", sd_notify)(0, state.c_str());
}

}  // namespace nbmilter
