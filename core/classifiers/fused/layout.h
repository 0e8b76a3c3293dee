// The fused classifier's part of a model file (docs/formats.md).
#pragma once

#include "core/classifiers/classifier.h"
#include "core/features/features.h"

namespace nbmilter::fused {

// What one step of a bucket's 16-bit figures is worth.
struct Units {
  double weight = 0;
  double square = 0;
  double ratio = 0;
};

// Whether `explain` lists a channel's features, and so whether their counts are kept. Four bytes would tell a
// reader nothing.
inline bool has_clues(size_t channel) {
  return !kChannelNames[channel].ends_with("grams");
}

Training train(const Corpus& corpus, const TrainingSettings& settings);

}  // namespace nbmilter::fused
