// The one place where a message gets its score.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/classifiers/score.h"
#include "core/judge/from_lists.h"
#include "core/judge/logins.h"
#include "core/judge/recent.h"
#include "core/model/model.h"

namespace nbmilter {

// All that a message is judged against. Immutable.
struct Knowledge {
  // `model` is null while there is none.
  static Knowledge of(const std::shared_ptr<const Model>& model, double prior = kDefaultPrior);

  ModelInfo model;
  std::shared_ptr<const Classifier> classifier;  // null while there is no model
  double prior = kDefaultPrior;
  SenderHabits habits = {};                          // lasts for as long as `classifier`
  std::shared_ptr<const FromLists> from_lists = {};  // may be null
  std::shared_ptr<const Aliases> aliases = {};       // there with `recent`
  std::shared_ptr<const Recent> recent = {};         // may be null
};

struct Judgement {
  Shares shares;               // none if there is nothing to judge by
  std::optional<Score> score;  // their sum
  std::string model;           // the id of what gave them
  bool may_reject = false;     // whether that has seen enough mail
  Limits limits;
  std::string_view rule;        // the last share that is about who sent it, if there is one
  bool is_vouched_for = false;  // the site knows its sender, so it is never refused
  std::optional<CorrectedVerdict> correction;
  double raised_by_correction = 0;

  bool is_spam(double threshold) const { return score && score->reaches(threshold); }
  // For holding and refusing, which no correction may bring about.
  bool is_spam_by_itself(double threshold) const {
    return score && Score(score->log_odds - raised_by_correction).reaches(threshold);
  }
};

// Pure. Where the recipients' knowledge differs, the most lenient counts. Throws std::runtime_error if the
// model gives no finite score.
Judgement judge(const Message& message, std::span<const std::string> recipients, const Knowledge& knowledge);
// As for a recipient of whom nothing is known.
Judgement judge(const Message& message, const Knowledge& knowledge);
// By its text alone.
Judgement judge_outgoing(const Message& message, const Knowledge& knowledge);

// What lies behind the shares of `judgement`, which `judge` gave for the same message and knowledge.
Explanation explain(const Message& message, const Knowledge& knowledge, const Judgement& judgement);

}  // namespace nbmilter
