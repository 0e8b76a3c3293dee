// Builds snapshots from what is on disk. What cannot be used leaves its old self in force.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "daemon/milter/snapshot.h"
#include "daemon/service/log.h"

namespace nbmilter {

struct Remark {
  Level level;
  std::string text;
};

struct Loaded {
  std::shared_ptr<const Snapshot> snapshot;
  std::vector<Remark> remarks;  // for the log

  bool succeeded() const;
};

// Throws Failure on a broken config.
using SettingsSource = std::function<Settings()>;

// Neither throws on a broken config or model.
Loaded load_first_snapshot(const Settings& settings);
Loaded load_next_snapshot(const Snapshot& current, const SettingsSource& read_settings);

}  // namespace nbmilter
