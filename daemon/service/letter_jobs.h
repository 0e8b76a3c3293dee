// From users' outgoing mail to correspondents in the store.
#pragma once

#include "daemon/service/recorder.h"
#include "daemon/service/store_thread.h"

namespace nbmilter {

// Queues them, up to a limit, so that a hung store does not hold up the history.
RecorderJob noting_letters();
// Writes what is queued, and expires what is old.
StoreJob storing_letters();

}  // namespace nbmilter
