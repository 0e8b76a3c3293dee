#include "core/evaluation/advice.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace nbmilter {
namespace {

// Mail that is more likely wanted than not is never tagged, however well the classes are apart.
constexpr double kLowestTagThreshold = 0.5;
constexpr double kLowestRejectThreshold = 0.999;
// Refused mail cannot be fetched from Junk, so it takes this many times the odds of the worst ham.
constexpr double kRejectMargin = 10;

// How many of the counts 0, 1, 2... are so low that they rule out `rate`: the binomial's lower tail.
size_t counts_ruling_out(double rate, size_t trials) {
  double log_chance = static_cast<double>(trials) * std::log1p(-rate);
  double tail = 0;
  for (size_t count = 0; count < trials; ++count) {
    tail += std::exp(log_chance);
    if (tail > 1 - kConfidence) return count;
    log_chance +=
        std::log(static_cast<double>(trials - count) / static_cast<double>(count + 1)) + logit(rate);
  }
  return trials;
}

// A short decimal a little above `probability`: its distance from 1, cut to two digits.
std::optional<double> decimal_above(double probability) {
  constexpr int kMostDigits = 15;  // that a double keeps
  double scale = 1;
  for (int digits = 1; digits <= kMostDigits; ++digits) {
    scale *= 10;
    const double steps = std::floor(probability * scale) + 1;
    if (scale - steps >= 10 && steps / scale > probability) return steps / scale;
  }
  return std::nullopt;
}

}  // namespace

double upper_bound_on_rate(size_t seen, size_t trials) {
  double possible = 0;
  double ruled_out = 1;
  for (int step = 0; step < 50; ++step) {
    const double rate = (possible + ruled_out) / 2;
    (counts_ruling_out(rate, trials) > seen ? ruled_out : possible) = rate;
  }
  return ruled_out;
}

Advice advise(std::span<const Outcome> outcomes, double max_ham_loss) {
  Advice advice;
  advice.max_ham_loss = max_ham_loss;
  advice.ham_needed = static_cast<size_t>(std::ceil(std::log(1 - kConfidence) / std::log1p(-max_ham_loss)));

  std::vector<Score> ham;
  for (const Outcome& outcome : outcomes) {
    if (outcome.label == Label::ham) ham.push_back(outcome.score);
  }
  std::ranges::sort(ham, std::greater(), &Score::log_odds);
  const size_t counts = counts_ruling_out(max_ham_loss, ham.size());
  if (counts == 0) return advice;

  // The bound is that of the rank chosen beforehand, even where a higher threshold flags less.
  const auto at_rank = [&](size_t rank, double above, double at_least) -> std::optional<Recommendation> {
    const std::optional<double> threshold = above < at_least ? at_least : decimal_above(above);
    if (!threshold) return std::nullopt;
    return Recommendation{*threshold, confusion_at(outcomes, *threshold),
                          upper_bound_on_rate(rank, ham.size())};
  };
  const size_t allowed = counts - 1;
  advice.tag = at_rank(allowed, ham[allowed].probability, kLowestTagThreshold);
  if (advice.tag) {
    advice.reject = at_rank(0, logistic(ham.front().log_odds + std::log(kRejectMargin)),
                            std::max(kLowestRejectThreshold, advice.tag->threshold));
  }
  return advice;
}

}  // namespace nbmilter
