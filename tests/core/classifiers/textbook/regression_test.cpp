#include "core/classifiers/textbook/regression.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace nbmilter {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

// The minimum is where w = 1 / (1 + exp(w)).
TEST(Regression, FindsAKnownMinimum) {
  const std::vector<Observation> observations = {{{{0, 1}}, 1}, {{{1, 1}}, -1}};
  EXPECT_THAT(fit_logistic(observations, 3),
              ElementsAre(DoubleNear(0.401058, 1e-6), DoubleNear(-0.401058, 1e-6), 0));
}

TEST(Regression, GivesNoWeightToWhatBothClassesShare) {
  const std::vector<Observation> observations = {{{{0, 3}}, 1}, {{{0, 3}}, -1}};
  EXPECT_THAT(fit_logistic(observations, 1), ElementsAre(0));
}

TEST(Regression, EndsWhereTheSlopeIsZeroThoughColumnsDifferGreatlyInSize) {
  constexpr size_t kColumns = 50;
  constexpr size_t kLongest = 20000;
  std::mt19937 random(1);
  std::vector<Observation> observations(400);
  for (Observation& observation : observations) {
    observation.cells.push_back({0, static_cast<double>(random() % kLongest)});
    for (int word = 0; word < 8; ++word) observation.cells.push_back({1 + random() % (kColumns - 1), 1});
    observation.sign = observation.cells[1].column < kColumns / 2 ? 1 : -1;
  }
  const std::vector<double> weights = fit_logistic(observations, kColumns);

  std::vector<double> slope = weights;
  for (const auto& [cells, sign] : observations) {
    double score = 0;
    for (const auto& [column, value] : cells) score += value * weights[column];
    for (const auto& [column, value] : cells) slope[column] -= sign * value / (1 + std::exp(sign * score));
  }
  slope[0] /= kLongest;
  EXPECT_THAT(slope, Each(DoubleNear(0, 1e-5)));
}

}  // namespace
}  // namespace nbmilter
