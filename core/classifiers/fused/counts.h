#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "core/mail/label.h"

namespace nbmilter::fused {

inline constexpr size_t kHam = static_cast<size_t>(Label::ham);
inline constexpr size_t kSpam = static_cast<size_t>(Label::spam);

// By Label: the training messages that had a feature, and all of them.
using Counts = std::array<uint32_t, 2>;
using ClassSizes = std::array<double, 2>;

// The share of spam that has a feature against the share of ham. Each class is credited with `smoothing`
// messages more.
inline double log_ratio(Counts counts, const ClassSizes& messages, double smoothing) {
  const double seen = counts[kHam] + counts[kSpam];
  // A feature of one message only lets the model learn that message by heart.
  if (seen < 2) return 0;
  const double spam_rate = counts[kSpam] / messages[kSpam];
  const double spam_share = spam_rate / (spam_rate + counts[kHam] / messages[kHam]);
  return std::log((smoothing + seen * spam_share) / (smoothing + seen * (1 - spam_share)));
}

}  // namespace nbmilter::fused
