#pragma once

#include <algorithm>
#include <vector>

#include "core/classifiers/corpus.h"

namespace nbmilter {

// The indexes of up to `most` messages of one class, spread evenly over the corpus.
inline std::vector<size_t> sample_of_class(const Corpus& corpus, Label label, size_t most) {
  std::vector<size_t> all;
  for (size_t index = 0; index < corpus.size(); ++index) {
    if (corpus.label(index) == label) all.push_back(index);
  }
  std::vector<size_t> sample(std::min(most, all.size()));
  for (size_t index = 0; index < sample.size(); ++index)
    sample[index] = all[index * all.size() / sample.size()];
  return sample;
}

}  // namespace nbmilter
