// From the store's mail to a new generation.
#pragma once

#include <cstdint>
#include <memory>

#include "core/learning/guard.h"
#include "core/learning/learning_settings.h"

namespace nbmilter {

struct RetrainingOptions {
  TrainingSettings training;
  LearningSettings learning;
  double prior = kDefaultPrior;
  double threshold = kDefaultThreshold;
  bool force = false;       // accept every label that would be set aside
  bool unattended = false;  // train only if something is new, and respect a rollback
};

struct Retraining {
  enum class Outcome : uint8_t {
    too_little_mail,  // when unattended, or once labels are set aside
    nothing_new,      // this and the next only when unattended
    on_hold,
    unchanged,  // the same model came out
    published,
  };

  Outcome outcome = Outcome::nothing_new;
  std::shared_ptr<const Model> model;  // null if none was built
  GuardFindings findings;              // on that model
  std::optional<Harm> harm_averted;    // by refusing labels
  std::vector<Entry> refused;
  bool set_more_aside = false;
  std::vector<Entry> over_share;
  size_t expired = 0;
};

// The caller holds the training lock. The store changes in one transaction at the end, or not at all.
Retraining retrain(Database& store, const RetrainingOptions& options, Timestamp now);

}  // namespace nbmilter
