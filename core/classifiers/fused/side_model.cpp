#include "core/classifiers/fused/side_model.h"

#include <algorithm>
#include <random>

namespace nbmilter::fused {
namespace {

constexpr size_t kHam = static_cast<size_t>(Label::ham);
constexpr size_t kSpam = static_cast<size_t>(Label::spam);

constexpr double kSmoothing = 0.07;  // messages of each class that every feature is credited with
constexpr double kStrongRatio = 2.5;
constexpr double kUsualRarity = 5;
constexpr double kCost = 2;
constexpr double kBiasSquare = 0.5;
constexpr int kPasses = 4;

Figures figures_from(Counts counts, const std::array<double, 2>& messages) {
  const double seen = counts[kHam] + counts[kSpam];
  // A feature of one message only lets the model learn that message by heart.
  if (seen < 2) return {};
  const double spam_rate = counts[kSpam] / messages[kSpam];
  const double spam_share = spam_rate / (spam_rate + counts[kHam] / messages[kHam]);
  const double ratio = std::log((kSmoothing + seen * spam_share) / (kSmoothing + seen * (1 - spam_share)));
  const double rarity = std::log((messages[kHam] + messages[kSpam] + 1) / seen) / kUsualRarity;
  return {0, static_cast<float>(std::abs(ratio) * rarity * rarity),
          std::abs(ratio) > kStrongRatio ? static_cast<float>(ratio) : 0};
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

SideModel::SideModel(Side side, const Tables& tables, std::span<const Row* const> rows) : side_(side) {
  for (size_t channel = 0; channel < kChannels; ++channel) {
    if (side_of(channel) == side) channels_.push_back(channel);
  }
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
                           [&](Counts each) { return figures_from(each, messages_); });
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
}

void SideModel::judge(const Row& row, Opinions& opinions) const {
  MessageSums sums;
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
  opinions[bayes_opinion(side_)] = ratio * bayes_gain(sums, side_);
}

}  // namespace nbmilter::fused
