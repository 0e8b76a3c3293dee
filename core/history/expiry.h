#pragma once

#include "core/store/store.h"

namespace nbmilter {

struct Retention {
  Timestamp since = 0;  // older rows go
  int64_t bytes = 0;  // of the whole history; texts get half at most, so that a flood of them spares the rows
};

// Removes the oldest rows and texts. One call does a bounded amount, and says whether more is due.
bool expire_rows(Database& history, const Retention& retention);

}  // namespace nbmilter
