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

// A classifier's evidence joined with the site's prior.
struct Score {
  Score(double evidence, double prior) : log_odds(evidence + logit(prior)), probability(logistic(log_odds)) {}

  bool reaches(double threshold) const { return probability >= threshold; }

  double log_odds;
  double probability;
};

}  // namespace nbmilter
