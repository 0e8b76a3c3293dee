#pragma once

#include <filesystem>
#include <memory>

#include "config/settings.h"
#include "core/model/model.h"

namespace nbmilter {

struct LoadedModel {
  ModelInfo info;
  std::shared_ptr<const Classifier> classifier;  // null while there is no model
  std::filesystem::file_time_type written;

  bool may_reject() const { return info.ham >= kMinMessagesToReject && info.spam >= kMinMessagesToReject; }
};

// All that one message is judged by. Never changed once it is shared.
struct Snapshot {
  Snapshot(Settings settings_in_force, LoadedModel model_in_force)
      : settings(std::move(settings_in_force)),
        marks(settings.site_marks()),
        model(std::move(model_in_force)) {}

  Settings settings;
  SiteMarks marks;
  LoadedModel model;
};

}  // namespace nbmilter
