// The one place where a message gets its score.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/classifiers/score.h"
#include "core/model/model.h"

namespace nbmilter {

// All that a message is judged against. Immutable.
struct Knowledge {
  // `model` is null while there is none.
  static Knowledge of(const std::shared_ptr<const Model>& model, double prior = kDefaultPrior);

  ModelInfo model;
  std::shared_ptr<const Classifier> classifier;  // null while there is no model
  double prior = kDefaultPrior;
};

struct Judgement {
  Shares shares;               // none if there is nothing to judge by
  std::optional<Score> score;  // their sum
  std::string model;           // the id of what gave them
  bool may_reject = false;     // whether that has seen enough mail
  Limits limits;

  bool is_spam(double threshold) const { return score && score->reaches(threshold); }
};

// Pure. Throws std::runtime_error if the model gives no finite score.
Judgement judge(const Message& message, const Knowledge& knowledge);

// What lies behind the shares of `judgement`, which `judge` gave for the same message and knowledge.
Explanation explain(const Message& message, const Knowledge& knowledge, const Judgement& judgement);

}  // namespace nbmilter
