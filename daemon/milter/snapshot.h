#pragma once

#include <filesystem>
#include <functional>

#include "config/settings.h"
#include "core/judge/judge.h"

namespace nbmilter {

// All that one message is judged by. Never changed once it is shared.
struct Snapshot {
  Snapshot(Settings settings_in_force, Knowledge learned, std::filesystem::file_time_type written = {})
      : settings(std::move(settings_in_force)),
        marks(settings.site_marks()),
        knowledge(settings.applied_to(std::move(learned))),
        model_written(written) {}

  Settings settings;
  SiteMarks marks;
  Knowledge knowledge;
  std::filesystem::file_time_type model_written;
};

// Gives the one in force. Safe from any thread.
using SnapshotSource = std::function<std::shared_ptr<const Snapshot>()>;

}  // namespace nbmilter
