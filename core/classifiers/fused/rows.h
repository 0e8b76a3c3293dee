// The training mail in the form that the models learn from.
#pragma once

#include <optional>

#include "core/classifiers/fused/formula.h"
#include "core/classifiers/fused/vocabulary.h"
#include "core/features/passage.h"

namespace nbmilter::fused {

// One side of a training message, as the slots of its known features.
struct Row {
  std::span<const Slot> in(size_t channel) const {
    return std::span(slots).subspan(starts[channel], starts[channel + 1] - starts[channel]);
  }

  Label label = Label::ham;
  std::vector<Slot> slots;
  std::array<uint32_t, kChannels + 1> starts{};
};

// By slot of the words' table. With `left_out`, as if one message of that class had not been counted.
std::vector<Leaning> word_leanings(const Corpus& corpus, const Vocabulary& vocabulary,
                                   std::optional<Label> left_out = std::nullopt);

// By side, then in the corpus's order.
std::array<std::vector<Row>, kSides> make_rows(const Corpus& corpus, const Marks& marks,
                                               const Vocabulary& vocabulary);

}  // namespace nbmilter::fused
