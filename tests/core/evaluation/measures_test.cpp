#include "core/evaluation/measures.h"

#include <gtest/gtest.h>

#include "core/evaluation/advice.h"

namespace nbmilter {
namespace {

std::vector<Outcome> outcomes_of(const std::vector<double>& ham, const std::vector<double>& spam) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(ham.size() + spam.size());
  for (const double score : ham) outcomes.push_back({0, Label::ham, Score(score), {}});
  for (const double score : spam) outcomes.push_back({0, Label::spam, Score(score), {}});
  return outcomes;
}

// These scores, and as many plain ones as make `count`.
std::vector<double> ham_with(std::vector<double> scores, size_t count) {
  scores.resize(count, -10);
  return scores;
}

TEST(Measures, CountsAtAThreshold) {
  const Confusion counts = confusion_at(outcomes_of({-3, -2, -1, 0}, {-1, -1, 2, 3, 4}), 0.5);
  EXPECT_DOUBLE_EQ(counts.ham_loss(), 1.0 / 4);
  EXPECT_DOUBLE_EQ(counts.precision(), 3.0 / 4);
  EXPECT_DOUBLE_EQ(counts.recall(), 3.0 / 5);
  EXPECT_DOUBLE_EQ(counts.accuracy(), 6.0 / 9);
  EXPECT_DOUBLE_EQ(counts.share_flagged(), 4.0 / 9);
}

TEST(Measures, RankingErrorCountsPairsAndHalfOfTies) {
  // Of 12 pairs, ham 3 beats spam 1 and spam 2, and ham 1 ties with spam 1.
  EXPECT_DOUBLE_EQ(ranking_error(roc_curve(outcomes_of({-1, 0, 1, 3}, {1, 2, 4}))), 2.5 / 12);
  EXPECT_DOUBLE_EQ(ranking_error(roc_curve(outcomes_of({900, 901}, {902}))), 0);
}

TEST(Measures, RecallAtAHamLossNeverSplitsATie) {
  const auto curve = roc_curve(outcomes_of(ham_with({5, 3, 3}, 1000), {6, 4, 3, 2}));
  EXPECT_DOUBLE_EQ(recall_at(curve, 0), 0.25);
  EXPECT_DOUBLE_EQ(recall_at(curve, 0.001), 0.5);
  EXPECT_DOUBLE_EQ(recall_at(curve, 0.002), 0.5);
  EXPECT_DOUBLE_EQ(recall_at(curve, 0.003), 1);
}

TEST(Measures, OneClassHasNoRanking) {
  for (const auto& outcomes : {outcomes_of({1, 2}, {}), outcomes_of({}, {1, 2})}) {
    EXPECT_TRUE(std::isnan(ranking_error(roc_curve(outcomes))));
    EXPECT_TRUE(std::isnan(recall_at(roc_curve(outcomes), 0.01)));
    EXPECT_TRUE(calibration(outcomes, 0.5).empty());
  }
}

TEST(Measures, CalibrationWeighsTheClassesToThePrior) {
  // The middle bin has a quarter of the ham and half of the spam.
  const auto bins = calibration(outcomes_of({-9, -9, -9, 0}, {0, 9}), 0.5);
  ASSERT_EQ(bins.size(), 3U);
  EXPECT_EQ(bins[1].messages, 2U);
  EXPECT_DOUBLE_EQ(bins[1].predicted, 0.5);
  EXPECT_DOUBLE_EQ(bins[1].observed, 2.0 / 3);
}

TEST(Advice, BoundsSolveTheBinomialTail) {
  EXPECT_NEAR(upper_bound_on_rate(0, 1000), 1 - std::pow(0.05, 1.0 / 1000), 1e-12);
  const double rate = upper_bound_on_rate(1, 10);
  EXPECT_NEAR(std::pow(1 - rate, 10) + 10 * rate * std::pow(1 - rate, 9), 0.05, 1e-12);
  // At this size the Poisson limit holds: half of chi-squared(0.95, 202 degrees) is 118.08.
  EXPECT_NEAR(upper_bound_on_rate(100, 10'000'000), 118.08e-7, 0.01e-7);
}

TEST(Advice, ATenthOfAPercentTakes2995Ham) {
  const Advice too_little = advise(outcomes_of(ham_with({}, 2994), {9}), 0.001);
  EXPECT_EQ(too_little.ham_needed, 2995U);
  EXPECT_FALSE(too_little.tag);
  EXPECT_FALSE(too_little.reject);
  EXPECT_EQ(advise(outcomes_of(ham_with({}, 2995), {9}), 0.001).tag.value().threshold, 0.5);
}

TEST(Advice, TagsAboveTheHamThatTheBoundAllowsAndRejectsAboveAll) {
  // At a rate of 1%, 1,000 ham give at most 4 with chance 2.9% and at most 5 with chance 6.6%.
  const Advice advice = advise(outcomes_of(ham_with({8, 7, 6, 5, 4, 3}, 1000), {3.5, 4.5, 11}), 0.01);
  EXPECT_EQ(advice.tag.value().threshold, 0.983);  // a score of 4 is 0.98201
  EXPECT_EQ(advice.tag->confusion.ham_flagged, 4U);
  EXPECT_EQ(advice.tag->confusion.spam_caught, 2U);
  EXPECT_LE(advice.tag->ham_loss_bound, 0.01);
  EXPECT_EQ(advice.reject.value().threshold, 0.999967);  // 10 times the odds of a score of 8 is 0.9999665
  EXPECT_EQ(advice.reject->confusion.ham_flagged, 0U);
}

TEST(Advice, NoThresholdIsAboveCertainty) {
  const Advice one = advise(outcomes_of(ham_with({500}, 1000), {900}), 0.01);
  EXPECT_TRUE(one.tag);
  EXPECT_FALSE(one.reject);
  EXPECT_FALSE(advise(outcomes_of(std::vector<double>(1000, 500), {900}), 0.01).tag);
}

}  // namespace
}  // namespace nbmilter
