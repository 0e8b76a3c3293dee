#include "core/evaluation/measures.h"

#include <algorithm>
#include <array>
#include <limits>

namespace nbmilter {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
constexpr double kAboveAnyProbability = 2;

}  // namespace

void Confusion::add(const Outcome& outcome, double threshold) {
  const bool flagged = outcome.score.reaches(threshold);
  if (outcome.label == Label::ham) ++(flagged ? ham_flagged : ham_passed);
  if (outcome.label == Label::spam) ++(flagged ? spam_caught : spam_missed);
}

double Confusion::share(size_t part, size_t whole) {
  return whole == 0 ? kUnknown : static_cast<double>(part) / static_cast<double>(whole);
}

Confusion confusion_at(std::span<const Outcome> outcomes, double threshold) {
  Confusion confusion;
  for (const Outcome& outcome : outcomes) confusion.add(outcome, threshold);
  return confusion;
}

std::vector<Confusion> roc_curve(std::span<const Outcome> outcomes) {
  std::vector<std::pair<double, Label>> ranked;
  ranked.reserve(outcomes.size());
  for (const Outcome& outcome : outcomes) ranked.emplace_back(outcome.score.log_odds, outcome.label);
  std::ranges::sort(ranked, std::greater());

  std::vector<Confusion> curve = {confusion_at(outcomes, kAboveAnyProbability)};
  for (size_t at = 0; at < ranked.size(); ++at) {
    if (at == 0 || ranked[at].first != ranked[at - 1].first) curve.push_back(curve.back());
    Confusion& cut = curve.back();
    const bool is_spam = ranked[at].second == Label::spam;
    ++(is_spam ? cut.spam_caught : cut.ham_flagged);
    --(is_spam ? cut.spam_missed : cut.ham_passed);
  }
  return curve;
}

double ranking_error(std::span<const Confusion> curve) {
  double area_above = 0;
  for (size_t at = 1; at < curve.size(); ++at) {
    const double missed = 1 - (curve[at].recall() + curve[at - 1].recall()) / 2;
    area_above += (curve[at].ham_loss() - curve[at - 1].ham_loss()) * missed;
  }
  return area_above;
}

double recall_at(std::span<const Confusion> curve, double ham_loss) {
  double recall = kUnknown;
  for (const Confusion& cut : curve) {
    if (cut.ham_loss() <= ham_loss) recall = cut.recall();
  }
  return recall;
}

std::vector<CalibrationBin> calibration(std::span<const Outcome> outcomes, double prior) {
  constexpr std::array kEdges = {0.003, 0.03, 0.25, 0.5, 0.75, 0.97, 0.997};
  const Confusion all = confusion_at(outcomes, kAboveAnyProbability);
  if (all.ham() == 0 || all.spam() == 0) return {};

  std::vector<CalibrationBin> bins(kEdges.size() + 1);
  std::vector<double> weights(bins.size());
  for (const Outcome& outcome : outcomes) {
    const auto at =
        static_cast<size_t>(std::ranges::upper_bound(kEdges, outcome.score.probability) - kEdges.begin());
    const bool is_spam = outcome.label == Label::spam;
    const double weight =
        is_spam ? prior / static_cast<double>(all.spam()) : (1 - prior) / static_cast<double>(all.ham());
    ++bins[at].messages;
    bins[at].predicted += weight * outcome.score.probability;
    bins[at].observed += is_spam ? weight : 0;
    weights[at] += weight;
  }
  for (size_t at = 0; at < bins.size(); ++at) {
    if (bins[at].messages == 0) continue;
    bins[at].predicted /= weights[at];
    bins[at].observed /= weights[at];
  }
  std::erase_if(bins, [](const CalibrationBin& bin) { return bin.messages == 0; });
  return bins;
}

}  // namespace nbmilter
