#pragma once

#include <array>
#include <vector>

#include "core/classifiers/fused/formula.h"
#include "core/classifiers/fused/rows.h"

namespace nbmilter::fused {

// What was learned of one feature.
struct Figures {
  float weight = 0;
  float square = 0;  // of its scale: how telling and how rare it is
  float ratio = 0;   // the smoothed log-ratio of spam to ham; 0 unless it is strong
};

// The tables and the linear model of one side, learned from some of the rows.
class SideModel {
 public:
  SideModel(Side side, const Tables& tables, std::span<const Row* const> rows);

  // Sets this side's two opinions.
  void judge(const Row& row, Opinions& opinions) const;

  double bias() const { return bias_; }
  // By slot, for a channel of this side.
  const std::vector<Counts>& counts(size_t channel) const { return counts_[channel]; }
  const std::vector<Figures>& figures(size_t channel) const { return figures_[channel]; }

 private:
  void count(const Tables& tables, std::span<const Row* const> rows);
  void fit(std::span<const Row* const> rows);
  double sum(const Row& row, size_t channel, float Figures::*member) const;

  Side side_;
  std::vector<size_t> channels_;
  ClassSizes messages_{};
  std::array<std::vector<Counts>, kChannels> counts_;
  std::array<std::vector<Figures>, kChannels> figures_;
  double bias_ = 0;
};

}  // namespace nbmilter::fused
