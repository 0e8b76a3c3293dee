#pragma once

#include <array>
#include <vector>

#include "core/classifiers/corpus.h"
#include "core/classifiers/fused/table.h"

namespace nbmilter::fused {

using Tables = std::array<std::vector<Bucket>, kChannels>;

// Tables with the keys of the features that most messages share, and no figures yet. Memory is bounded
// whatever the corpus.
Tables choose_vocabulary(const Corpus& corpus);

// A training message, as the slots of its known features.
struct Row {
  std::span<const Slot> in(size_t channel) const {
    return std::span(slots).subspan(starts[channel], starts[channel + 1] - starts[channel]);
  }

  Label label = Label::ham;
  std::vector<Slot> slots;
  std::array<uint32_t, kChannels + 1> starts{};
};

std::vector<Row> make_rows(const Corpus& corpus, const Tables& tables);

}  // namespace nbmilter::fused
