#pragma once

#include "daemon/service/recorder.h"

namespace nbmilter {

// Reports the mail of spam_traps as spam, as one user. It writes to the spool, so it never waits for the
// store.
RecorderJob reporting_trapped_mail();

}  // namespace nbmilter
