// How the look-ups of a message's features become its evidence (docs/scoring.md).
#pragma once

#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/features/features.h"

namespace nbmilter::fused {

// The sides of a message are judged apart, so that each learns to decide without the others. The first two
// are the message as it was sent. The last two are what is left of those without all that is free to add.
enum Side : uint8_t { kText, kSender, kPassage, kBareHeader };
inline constexpr std::array kAllSides = {kText, kSender, kPassage, kBareHeader};
inline constexpr size_t kSides = kAllSides.size();

inline bool is_of_text(Side side) {
  return side == kText || side == kPassage;
}

inline std::vector<size_t> channels_of(Side side) {
  const Channel first = is_of_text(side)  ? Channel::words
                        : side == kSender ? Channel::links
                                          : Channel::header_words;
  const size_t end = is_of_text(side) ? static_cast<size_t>(Channel::links) : kChannels;
  std::vector<size_t> channels(end - static_cast<size_t>(first));
  std::iota(channels.begin(), channels.end(), static_cast<size_t>(first));
  return channels;
}

inline std::span<const Feature> features_of(Side side, const Features& features, size_t channel) {
  return side == kBareHeader ? features.bare_in(channel) : features.in(channel);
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
// By channel; zero in those that the side lacks.
using SideSums = std::array<Sums<double>, kChannels>;

// What a channel's weights are multiplied by. It gives every channel the same length, but less to one with
// few telling features or of a noisy kind.
inline double channel_gain(size_t channel, double square) {
  static constexpr std::array<double, kChannels> kLengths = {1, 0.7, 1, 0.5, 0.6, 0.6, 0.5, 1, 1, 1, 0.6};
  constexpr double kDamping = 4;
  return kLengths[channel] / std::sqrt(kDamping + square);
}

// What a side's log-ratios are multiplied by: it makes their mean, damped where they are few.
inline double bayes_gain(const SideSums& sums) {
  constexpr double kDamping = 10;
  double count = kDamping;
  for (const Sums<double>& channel : sums) count += channel.strong;
  return 1 / count;
}

// The opinions that are joined: each side's linear model, then each side's naive Bayes.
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

// A message is read in two ways, and takes the higher score.
struct Readings {
  Blend whole;
  Blend wary;  // of the passage and the bare header alone
  Blend text;  // of the text alone, for outgoing mail
  // What its two sides say of a message with no known feature. They are part of its bias.
  double passage_bias = 0;
  double header_bias = 0;
};

}  // namespace nbmilter::fused
