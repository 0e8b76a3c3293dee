#pragma once

#include <array>
#include <vector>

#include "core/classifiers/fused/formula.h"
#include "core/classifiers/fused/rows.h"

namespace nbmilter::fused {

// By channel, then by slot: how many of some rows have each feature.
struct SideCounts {
  SideCounts(Side side, const Tables& tables, std::span<const Row> rows);

  void remove(Side side, const Row& row);

  ClassSizes messages{};
  std::array<std::vector<Counts>, kChannels> counts;
};

// What was learned of a channel's features, by slot. Learning reads the weights most, so they lie together.
struct Figures {
  std::vector<float> weights;
  std::vector<float> squares;  // of the scales: how telling and how rare a feature is
  std::vector<float> ratios;   // the smoothed log-ratios of spam to ham; 0 unless they are strong
};

// The tables and the linear model of one side, learned from some of the rows.
class SideModel {
 public:
  // `counted` is that of `rows`.
  SideModel(Side side, const SideCounts& counted, std::span<const Row* const> rows);

  // Sets this side's two opinions.
  void judge(const Row& row, Opinions& opinions) const;

  double bias() const { return bias_; }
  const Figures& figures(size_t channel) const { return figures_[channel]; }

 private:
  void fit(const ClassSizes& messages, std::span<const Row* const> rows);

  Side side_;
  std::vector<size_t> channels_;
  std::array<Figures, kChannels> figures_;
  double bias_ = 0;
};

}  // namespace nbmilter::fused
