#pragma once

#include <cmath>

namespace nbmilter {

inline constexpr double kDefaultPrior = 0.5;
inline constexpr double kDefaultThreshold = 0.95;

inline double logit(double probability) {
  return std::log(probability / (1 - probability));
}
inline double logistic(double log_odds) {
  return 1 / (1 + std::exp(-log_odds));
}

struct Score {
  explicit Score(double spam_log_odds) : log_odds(spam_log_odds), probability(logistic(log_odds)) {}

  bool reaches(double threshold) const { return probability >= threshold; }

  double log_odds;
  double probability;
};

}  // namespace nbmilter
