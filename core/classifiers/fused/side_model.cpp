#include "core/classifiers/fused/side_model.h"

#include <algorithm>
#include <random>

namespace nbmilter::fused {
namespace {

constexpr double kSmoothing = 0.07;  // messages of each class that every feature is credited with
constexpr double kStrongRatio = 2.5;
constexpr double kUsualRarity = 5;
constexpr double kCost = 2;
constexpr double kBiasSquare = 0.5;
constexpr int kPasses = 4;

// What a usual client does not show is free to add, so it never counts for a message.
bool counts_only_against(size_t channel) {
  return channel == static_cast<size_t>(Channel::unshown_parts);
}

Figures figures_from(Counts counts, const ClassSizes& messages, Side side, size_t channel) {
  const double ratio = log_ratio(counts, messages, kSmoothing);
  if (ratio == 0 || (counts_only_against(channel) && ratio < 0)) return {};
  const double seen = counts[kHam] + counts[kSpam];
  const double rarity = std::log((messages[kHam] + messages[kSpam] + 1) / seen) / kUsualRarity;
  // The common words of a language say less than the common fields of a header.
  const double square = std::abs(ratio) * rarity * (is_of_text(side) ? rarity : 1);
  const bool is_strong = std::abs(ratio) > kStrongRatio && !counts_only_against(channel);
  return {0, static_cast<float>(square), is_strong ? static_cast<float>(ratio) : 0};
}

// One training message in the dual problem.
struct Constraint {
  const Row* row;
  std::array<float, kChannels> gains;
  double slack;      // half the inverse of its cost
  double curvature;  // its squared length, plus the slack
  double multiplier;
};

// The standard's shuffle differs between libraries, and the model must not.
void shuffle(std::vector<Constraint>& constraints, std::mt19937& random) {
  for (size_t left = constraints.size(); left > 1; --left)
    std::swap(constraints[left - 1], constraints[random() % left]);
}

}  // namespace

SideModel::SideModel(Side side, const Tables& tables, std::span<const Row* const> rows)
    : side_(side), channels_(channels_of(side)) {
  count(tables, rows);
  fit(rows);
}

void SideModel::count(const Tables& tables, std::span<const Row* const> rows) {
  for (const Row* row : rows) ++messages_[static_cast<size_t>(row->label)];
  for (const size_t channel : channels_) {
    std::vector<Counts>& counts = counts_[channel];
    counts.resize(tables[channel].size() * kBucketSlots);
    for (const Row* row : rows) {
      for (const Slot slot : row->in(channel)) ++counts[slot][static_cast<size_t>(row->label)];
    }
    figures_[channel].resize(counts.size());
    std::ranges::transform(counts, figures_[channel].begin(),
                           [&](Counts each) { return figures_from(each, messages_, side_, channel); });
  }
}

double SideModel::sum(const Row& row, size_t channel, float Figures::*member) const {
  float total = 0;
  for (const Slot slot : row.in(channel)) total += figures_[channel][slot].*member;
  return total;
}

// Squared hinge loss with both classes weighing the same, by dual coordinate descent (Hsieh et al., 2008).
void SideModel::fit(std::span<const Row* const> rows) {
  std::vector<Constraint> constraints;
  constraints.reserve(rows.size());
  for (const Row* row : rows) {
    const double slack =
        messages_[static_cast<size_t>(row->label)] / static_cast<double>(rows.size()) / kCost;
    Constraint& constraint = constraints.emplace_back(Constraint{row, {}, slack, slack + kBiasSquare, 0});
    for (const size_t channel : channels_) {
      const double square = sum(*row, channel, &Figures::square);
      const double gain = channel_gain(channel, square);
      constraint.gains[channel] = static_cast<float>(gain);
      constraint.curvature += square * gain * gain;
    }
  }

  std::mt19937 random;
  for (int pass = 0; pass < kPasses; ++pass) {
    shuffle(constraints, random);
    for (auto& [row, gains, slack, curvature, multiplier] : constraints) {
      const double sign = row->label == Label::spam ? 1 : -1;
      double margin = bias_;
      for (const size_t channel : channels_) margin += gains[channel] * sum(*row, channel, &Figures::weight);
      const double step = std::max(-multiplier, (1 - sign * margin - slack * multiplier) / curvature);
      if (step == 0) continue;
      multiplier += step;
      bias_ += sign * step * kBiasSquare;
      for (const size_t channel : channels_) {
        const auto change = static_cast<float>(sign * step * gains[channel]);
        for (const Slot slot : row->in(channel))
          figures_[channel][slot].weight += change * figures_[channel][slot].square;
      }
    }
  }
  for (const size_t channel : channels_) {
    if (!counts_only_against(channel)) continue;
    for (Figures& figures : figures_[channel]) figures.weight = std::max(figures.weight, 0.0F);
  }
}

void SideModel::judge(const Row& row, Opinions& opinions) const {
  SideSums sums;
  double linear = bias_;
  double ratio = 0;
  for (const size_t channel : channels_) {
    for (const Slot slot : row.in(channel)) {
      const Figures& figures = figures_[channel][slot];
      sums[channel].add(figures.weight, figures.square, figures.ratio);
    }
    linear += sums[channel].weight * channel_gain(channel, sums[channel].square);
    ratio += sums[channel].ratio;
  }
  opinions[linear_opinion(side_)] = linear;
  opinions[bayes_opinion(side_)] = ratio * bayes_gain(sums);
}

}  // namespace nbmilter::fused
