// The fused classifier's part of a model file (docs/model-format.md): the Readings, the array of the words'
// Leaning, then for each channel of each side its Units, its array of Bucket and its array of Counts.
#pragma once

#include "core/classifiers/classifier.h"

namespace nbmilter::fused {

// What one step of a bucket's 16-bit figures is worth.
struct Units {
  double weight = 0;
  double square = 0;
  double ratio = 0;
};

Training train(const Corpus& corpus, const TrainingSettings& settings);

}  // namespace nbmilter::fused
