#pragma once

#include "daemon/service/loading.h"

namespace nbmilter {

// Runs the daemon and ends the process when it stops. Throws Failure if it cannot start.
// Call it before any thread starts. `config_path` is empty if there is no config file.
[[noreturn]] void serve(const SettingsSource& read_settings, const std::filesystem::path& config_path);

}  // namespace nbmilter
