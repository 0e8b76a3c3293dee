// From the store's mail to a new generation.
#pragma once

#include <cstdint>
#include <memory>

#include "core/learning/guard.h"
#include "core/learning/selection.h"

namespace nbmilter {

struct RetrainingOptions {
  TrainingSettings training;
  LearningSettings learning;
  double threshold_evidence = 0;
  bool force = false;       // publish whatever the guard says
  bool unattended = false;  // train only if something is new, and respect a rollback
};

struct Retraining {
  enum class Outcome : uint8_t {
    too_little_mail,  // this and the next two only when unattended
    nothing_new,
    on_hold,
    unchanged,  // the same model came out
    refused,
    published,
  };

  Outcome outcome = Outcome::nothing_new;
  std::shared_ptr<const Model> model;  // null if none was built
  GuardFindings review;
  std::vector<Entry> over_share;
  size_t expired = 0;
};

// The caller holds the training lock. The store changes in one transaction at the end, or not at all.
Retraining retrain(Database& store, const RetrainingOptions& options, Timestamp now);

}  // namespace nbmilter
