#pragma once

#include "config/settings.h"
#include "core/history/history.h"

namespace nbmilter {

// This host's history, as commands use it; null if there is none. From now on root works as state_dir's
// owner.
std::unique_ptr<Database> open_site_history(const Settings& settings);

}  // namespace nbmilter
