#pragma once

#include "daemon/service/recorder.h"

namespace nbmilter {

// Keeps the RemovedVerdicts that `status` and `doctor` read, and warns when they suggest another filter.
RecorderJob counting_removed_verdicts();

}  // namespace nbmilter
