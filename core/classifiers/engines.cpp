#include <fmt/format.h>

#include <array>

#include "core/classifiers/classifier.h"
#include "core/classifiers/fused/fused.h"
#include "core/classifiers/textbook/textbook.h"

namespace nbmilter {

std::span<const Engine> engines() {
  static const std::array all = {fused_engine(), occurrence_engine(), subject_engine(), logistic_engine()};
  return all;
}

std::vector<std::string> engine_names() {
  std::vector<std::string> names;
  for (const Engine& engine : engines()) names.emplace_back(engine.name);
  return names;
}

const Engine* find_engine(std::string_view name) {
  for (const Engine& engine : engines()) {
    if (engine.name == name) return &engine;
  }
  return nullptr;
}

std::string recipe_of(const TrainingSettings& settings) {
  const Engine& engine = *find_engine(settings.classifier);
  return fmt::format("{} {} {}", engine.name, engine.version,
                     engine.settings_used != nullptr ? engine.settings_used(settings) : "");
}

}  // namespace nbmilter
