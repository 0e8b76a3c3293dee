#include "core/classifiers/fused/side_model.h"

#include <algorithm>
#include <random>
#include <utility>

namespace nbmilter::fused {
namespace {

constexpr double kSmoothing = 0.07;  // messages of each class that every feature is credited with
constexpr double kStrongRatio = 2.5;
constexpr double kUsualRarity = 5;
constexpr double kCost = 2;
constexpr double kBiasSquare = 0.1;
constexpr int kPasses = 4;
constexpr double kSettledMargin = 1.2;  // a message this far on its own side is not looked at again

// What a usual client does not show is free to add, so it never counts for a message.
bool counts_only_against(size_t channel) {
  return channel == static_cast<size_t>(Channel::unshown_parts);
}

Figures figures_from(const SideCounts& counted, Side side, size_t channel) {
  const std::vector<Counts>& counts = counted.counts[channel];
  const std::vector<float> zeros(counts.size());
  Figures figures{zeros, zeros, zeros};
  const double messages = counted.messages[kHam] + counted.messages[kSpam];
  for (size_t slot = 0; slot < counts.size(); ++slot) {
    const double ratio = log_ratio(counts[slot], counted.messages, kSmoothing);
    if (ratio == 0 || (counts_only_against(channel) && ratio < 0)) continue;
    const double rarity =
        std::log((messages + 1) / (counts[slot][kHam] + counts[slot][kSpam])) / kUsualRarity;
    // The common words of a language say less than the common fields of a header.
    figures.squares[slot] = static_cast<float>(std::abs(ratio) * rarity * (is_of_text(side) ? rarity : 1));
    if (std::abs(ratio) > kStrongRatio && !counts_only_against(channel))
      figures.ratios[slot] = static_cast<float>(ratio);
  }
  return figures;
}

// Four sums at once, so that no addition waits for the one before it.
double sum_at(std::span<const Slot> slots, std::span<const float> values) {
  std::array<float, 4> sums{};
  for (; slots.size() >= sums.size(); slots = slots.subspan(sums.size())) {
    sums = {sums[0] + values[slots[0]], sums[1] + values[slots[1]], sums[2] + values[slots[2]],
            sums[3] + values[slots[3]]};
  }
  for (const Slot slot : slots) sums[0] += values[slot];
  return sums[0] + sums[1] + sums[2] + sums[3];
}

// One training message in the dual problem.
struct Constraint {
  const Row* row;
  std::array<float, kChannels> gains;
  double slack;      // half the inverse of its cost
  double curvature;  // its squared length, plus the slack
  double multiplier;
  bool is_settled;
};

// The standard's shuffle differs between libraries, and the model must not.
void shuffle(std::vector<Constraint>& constraints, std::mt19937& random) {
  for (size_t left = constraints.size(); left > 1; --left)
    std::swap(constraints[left - 1], constraints[random() % left]);
}

}  // namespace

SideCounts::SideCounts(Side side, const Tables& tables, std::span<const Row> rows) {
  for (const Row& row : rows) ++messages[std::to_underlying(row.label)];
  for (const size_t channel : channels_of(side)) {
    counts[channel].resize(tables[channel].size() * kBucketSlots);
    for (const Row& row : rows) {
      for (const Slot slot : row.in(channel)) ++counts[channel][slot][std::to_underlying(row.label)];
    }
  }
}

void SideCounts::remove(Side side, const Row& row) {
  const auto label = static_cast<size_t>(row.label);
  --messages[label];
  for (const size_t channel : channels_of(side)) {
    for (const Slot slot : row.in(channel)) --counts[channel][slot][label];
  }
}

SideModel::SideModel(Side side, const SideCounts& counted, std::span<const Row* const> rows)
    : side_(side), channels_(channels_of(side)) {
  for (const size_t channel : channels_) figures_[channel] = figures_from(counted, side, channel);
  fit(counted.messages, rows);
  for (const size_t channel : channels_) {
    if (!counts_only_against(channel)) continue;
    for (float& weight : figures_[channel].weights) weight = std::max(weight, 0.0F);
  }
}

// Squared hinge loss with both classes weighing the same, by dual coordinate descent (Hsieh et al., 2008).
void SideModel::fit(const ClassSizes& messages, std::span<const Row* const> rows) {
  std::vector<Constraint> constraints;
  constraints.reserve(rows.size());
  for (const Row* row : rows) {
    const double slack = messages[static_cast<size_t>(row->label)] / static_cast<double>(rows.size()) / kCost;
    Constraint& constraint =
        constraints.emplace_back(Constraint{row, {}, slack, slack + kBiasSquare, 0, false});
    for (const size_t channel : channels_) {
      const double square = sum_at(row->in(channel), figures_[channel].squares);
      const double gain = channel_gain(channel, square);
      constraint.gains[channel] = static_cast<float>(gain);
      constraint.curvature += square * gain * gain;
    }
  }

  std::mt19937 random;
  for (int pass = 0; pass < kPasses; ++pass) {
    shuffle(constraints, random);
    for (auto& [row, gains, slack, curvature, multiplier, is_settled] : constraints) {
      if (is_settled) continue;
      const double sign = row->label == Label::spam ? 1 : -1;
      double margin = bias_;
      for (const size_t channel : channels_)
        margin += gains[channel] * sum_at(row->in(channel), figures_[channel].weights);
      const double step = std::max(-multiplier, (1 - sign * margin - slack * multiplier) / curvature);
      is_settled = pass > 0 && multiplier == 0 && sign * margin > kSettledMargin;
      if (step == 0) continue;
      multiplier += step;
      bias_ += sign * step * kBiasSquare;
      for (const size_t channel : channels_) {
        const auto change = static_cast<float>(sign * step * gains[channel]);
        auto& [weights, squares, ratios] = figures_[channel];
        for (const Slot slot : row->in(channel)) weights[slot] += change * squares[slot];
      }
    }
  }
}

void SideModel::judge(const Row& row, Opinions& opinions) const {
  SideSums sums;
  double linear = bias_;
  double ratio = 0;
  for (const size_t channel : channels_) {
    const auto& [weights, squares, ratios] = figures_[channel];
    for (const Slot slot : row.in(channel)) sums[channel].add(weights[slot], squares[slot], ratios[slot]);
    linear += sums[channel].weight * channel_gain(channel, sums[channel].square);
    ratio += sums[channel].ratio;
  }
  opinions[linear_opinion(side_)] = linear;
  opinions[bayes_opinion(side_)] = ratio * bayes_gain(sums);
}

}  // namespace nbmilter::fused
