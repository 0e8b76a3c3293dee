#pragma once

#include <filesystem>
#include <string>

#include "core/classifiers/score.h"
#include "core/classifiers/training_settings.h"
#include "core/learning/learning_settings.h"
#include "core/mail/excerpt.h"

namespace nbmilter {

struct Settings {
  std::filesystem::path state_dir = "/var/lib/nbmilter";
  std::string store;  // empty for SQLite in state_dir, or a postgresql:// URI
  TrainingSettings training;
  LearningSettings learning;
  double prior = kDefaultPrior;
  double threshold = kDefaultThreshold;

  SiteMarks site_marks() const { return {}; }
};

}  // namespace nbmilter
