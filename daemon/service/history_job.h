#pragma once

#include "daemon/service/recorder.h"

namespace nbmilter {

// Adds a row for each message, and keeps the history within history_days and history_megabytes.
RecorderJob writing_the_history();

}  // namespace nbmilter
