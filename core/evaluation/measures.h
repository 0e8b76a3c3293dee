// How good a set of scores is. A share of no messages is NaN.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/classifiers/classifier.h"
#include "core/classifiers/score.h"

namespace nbmilter {

// One message, judged by a model that had not seen it.
struct Outcome {
  size_t sample = 0;
  Label label = Label::ham;
  Score score;
  std::optional<Likelihoods> likelihoods;
};

struct Confusion {
  size_t ham_passed = 0;
  size_t ham_flagged = 0;
  size_t spam_caught = 0;
  size_t spam_missed = 0;

  void add(const Outcome& outcome, double threshold);

  size_t ham() const { return ham_passed + ham_flagged; }
  size_t spam() const { return spam_caught + spam_missed; }
  double ham_loss() const { return share(ham_flagged, ham()); }
  double precision() const { return share(spam_caught, spam_caught + ham_flagged); }
  double recall() const { return share(spam_caught, spam()); }
  double accuracy() const { return share(ham_passed + spam_caught, ham() + spam()); }
  double share_flagged() const { return share(ham_flagged + spam_caught, ham() + spam()); }

 private:
  static double share(size_t part, size_t whole);
};

Confusion confusion_at(std::span<const Outcome> outcomes, double threshold);

// The confusion at each distinct score, from flagging nothing to flagging everything.
std::vector<Confusion> roc_curve(std::span<const Outcome> outcomes);
// The chance that a ham outscores a spam, a tie counting half: 1 - AUC.
double ranking_error(std::span<const Confusion> curve);
// The most spam caught by a cut that flags at most this share of the ham.
double recall_at(std::span<const Confusion> curve, double ham_loss);

struct CalibrationBin {
  size_t messages = 0;
  double predicted = 0;  // their mean probability
  double observed = 0;   // the share of them that is spam
};

// The bins that hold mail. The classes are weighted to the mix that `prior` stands for.
std::vector<CalibrationBin> calibration(std::span<const Outcome> outcomes, double prior);

}  // namespace nbmilter
