// The daemon's one link to the store. It has a thread of its own, so a hung database holds up no mail.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/store/store.h"
#include "daemon/milter/snapshot.h"

namespace nbmilter {

struct StoreRound {
  const Snapshot& snapshot;
  std::function<Database&()> store;  // connects when it is first called
};

// Called about once a second. What it throws is logged, and the connection is made anew.
using StoreJob = std::function<void(const StoreRound&)>;

// The thread runs until the process ends.
void start_store_thread(SnapshotSource snapshot, std::vector<StoreJob> jobs);

}  // namespace nbmilter
