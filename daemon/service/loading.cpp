#include "daemon/service/loading.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/setting_table.h"

namespace nbmilter {
namespace {

using Remarks = std::vector<Remark>;

Settings next_settings(const Settings& current, const SettingsSource& read_settings, Remarks& remarks) {
  try {
    Settings settings = read_settings();
    for (const Setting& setting : setting_table()) {
      if (setting.applies != Applies::restart || setting.show(settings) == setting.show(current)) continue;
      remarks.push_back(
          {Level::warning, fmt::format("{} changed to {}, which needs a restart; it stays {}", setting.name,
                                       setting.show(settings), setting.show(current))});
      setting.copy(current, settings);
    }
    return settings;
  } catch (const std::exception& error) {
    remarks.push_back({Level::error, fmt::format("{}; the old settings stay in force", error.what())});
    return current;
  }
}

Snapshot with_next_model(const Settings& settings, const Snapshot& current, Remarks& remarks) {
  const Knowledge& known = current.knowledge;
  try {
    const auto path = live_model_path(settings.state_dir);
    const auto model = known.classifier ? Model::from_file(path) : load_live_model(settings.state_dir);
    // If it is the same model, the copy in use is already in the caches.
    if (model && model->info().id != known.model.id) {
      return {settings, Knowledge::of(model), std::filesystem::last_write_time(path)};
    }
  } catch (const std::exception& error) {
    const std::string result =
        known.classifier ? "model " + known.model.id + " stays in force" : "it is not used";
    remarks.push_back({Level::error, fmt::format("{}; {}", error.what(), result)});
  }
  return {settings, known, current.model_written};
}

void remark_on(const Snapshot& snapshot, Remarks& remarks) {
  const auto warn = [&](std::string text) { remarks.push_back({Level::warning, std::move(text)}); };
  const Settings& settings = snapshot.settings;
  const ModelInfo& info = snapshot.knowledge.model;
  if (settings.dry_run) warn("dry_run is on, so nothing is rejected, quarantined or deferred");
  if (!snapshot.knowledge.classifier) {
    warn(
        "there is no model, so mail passes as untrained; make one with `nbmilter train --ham PATH --spam "
        "PATH`");
    return;
  }
  if (info.classifier != settings.training.classifier) {
    warn(fmt::format(
        "the config names classifier {} but model {} is {}, which goes on scoring until you retrain "
        "with `nbmilter train`",
        settings.training.classifier, info.id, info.classifier));
  }
  if (info.unicode != unicode_version()) {
    warn(
        fmt::format("model {} was built with another version of Unicode, so it misses words in a few rare "
                    "letters until a host with the newer version trains",
                    info.id));
  }
  if (!info.may_reject()) {
    warn(
        fmt::format("model {} has {} ham and {} spam; nothing is rejected on a model with under {} of either",
                    info.id, info.ham, info.spam, kMinMessagesToReject));
  }
}

Loaded load(const Settings& settings, const Snapshot& current, Remarks remarks) {
  auto snapshot = std::make_shared<const Snapshot>(with_next_model(settings, current, remarks));
  remark_on(*snapshot, remarks);
  return {std::move(snapshot), std::move(remarks)};
}

}  // namespace

bool Loaded::succeeded() const {
  return std::ranges::none_of(remarks, [](const Remark& remark) { return remark.level == Level::error; });
}

Loaded load_first_snapshot(const Settings& settings) {
  return load(settings, {settings, {}}, {});
}

Loaded load_next_snapshot(const Snapshot& current, const SettingsSource& read_settings) {
  Remarks remarks;
  const Settings settings = next_settings(current.settings, read_settings, remarks);
  return load(settings, current, std::move(remarks));
}

}  // namespace nbmilter
