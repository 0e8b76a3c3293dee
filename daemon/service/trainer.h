// Has `nbmilter train --if-new` run in a child process, so that training's memory and time are never the
// daemon's. The child ends with the daemon.
#pragma once

#include <filesystem>
#include <functional>

#include "daemon/milter/snapshot.h"

namespace nbmilter {

// Asks for one training soon, whatever train_every says. It returns at once, and is safe from any thread.
using TrainingRequest = std::function<void()>;

// Starts a thread that runs one training at a time, until the process ends. It reaps every child of the
// process, so no other thread may start one. `config_path` is empty if there is no config file.
TrainingRequest start_trainer(SnapshotSource snapshot, const std::filesystem::path& config_path);

}  // namespace nbmilter
