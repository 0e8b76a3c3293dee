// How the look-ups of a message's features become its evidence (docs/scoring.md).
#pragma once

#include <array>
#include <cmath>

#include "core/features/features.h"

namespace nbmilter::fused {

// The two sides of a message are judged apart, so that each learns to decide without the other.
enum Side : uint8_t { kText, kSender };
inline constexpr size_t kSides = 2;

inline Side side_of(size_t channel) {
  return channel <= static_cast<size_t>(Channel::subject) ? kText : kSender;
}

// Over the known features of one channel of one message.
template <class Number>
struct Sums {
  void add(Number feature_weight, Number feature_square, Number feature_ratio) {
    weight += feature_weight;
    square += feature_square;
    ratio += feature_ratio;
    strong += static_cast<Number>(feature_ratio != 0);
  }

  Number weight = 0;
  Number square = 0;  // of the features' scales
  Number ratio = 0;   // of the strong features' log-ratios
  Number strong = 0;  // their count
};
using MessageSums = std::array<Sums<double>, kChannels>;

// What a channel's weights are multiplied by. It gives every channel the same length, but less to one with
// few telling features or of a noisy kind.
inline double channel_gain(size_t channel, double square) {
  static constexpr std::array<double, kChannels> kLengths = {1, 0.7, 1, 0.5, 0.6, 0.6, 1, 1, 1};
  constexpr double kDamping = 4;
  return kLengths[channel] / std::sqrt(kDamping + square);
}

// What a side's log-ratios are multiplied by: it makes their mean, damped where they are few.
inline double bayes_gain(const MessageSums& sums, Side side) {
  constexpr double kDamping = 10;
  double count = kDamping;
  for (size_t channel = 0; channel < kChannels; ++channel)
    count += side_of(channel) == side ? sums[channel].strong : 0;
  return 1 / count;
}

// The four opinions that are joined: each side's linear model, then each side's naive Bayes.
using Opinions = std::array<double, 2 * kSides>;

inline size_t linear_opinion(Side side) {
  return side;
}
inline size_t bayes_opinion(Side side) {
  return kSides + side;
}

// Log-odds at even odds = bias + the sum of factor times opinion.
struct Blend {
  Opinions factors{};
  double bias = 0;
};

}  // namespace nbmilter::fused
