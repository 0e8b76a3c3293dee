#pragma once

#include <array>
#include <vector>

#include "core/classifiers/corpus.h"
#include "core/classifiers/fused/marks.h"
#include "core/classifiers/fused/table.h"

namespace nbmilter::fused {

using Tables = std::array<std::vector<Bucket>, kChannels>;

struct Vocabulary {
  Tables tables;  // with the keys of the features that most messages share, and no figures yet
  std::vector<Counts> word_counts;  // by slot
};

// The tables are bounded whatever the corpus.
Vocabulary choose_vocabulary(const Corpus& corpus, const Marks& marks);

}  // namespace nbmilter::fused
