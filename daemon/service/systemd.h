#pragma once

#include <string>

namespace nbmilter {

// Sends a line such as READY=1, if systemd started the daemon.
void tell_systemd(const std::string& state);

}  // namespace nbmilter
