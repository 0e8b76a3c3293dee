#pragma once

#include "daemon/service/loading.h"

namespace nbmilter {

// Runs the daemon and ends the process when it stops. Throws Failure if it cannot start.
// Call it before any thread starts.
[[noreturn]] void serve(const SettingsSource& read_settings);

}  // namespace nbmilter
