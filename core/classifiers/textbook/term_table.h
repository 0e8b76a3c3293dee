#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "core/classifiers/textbook/terms.h"
#include "core/codec/bytes.h"

namespace nbmilter {

// A model's vocabulary: a hash table that is used where it lies in the file. It holds no words, only their
// hashes.
class TermTable {
 public:
  struct Entry {
    uint64_t hash = 0;  // 0 in an empty slot
    ClassCounts messages;
  };

  static void write(std::span<const CountedTerm> terms, ByteWriter& writer) {
    std::vector<Entry> slots(std::bit_ceil(2 * terms.size() + 1));
    for (const CountedTerm& term : terms) slots[slot_in(slots, term.hash)] = {term.hash, term.messages};
    writer.put_array<Entry>(slots);
  }

  explicit TermTable(ByteReader& reader) : slots_(reader.get_array<Entry>()) {
    if (!std::has_single_bit(slots_.size()) || !std::ranges::contains(slots_, 0U, &Entry::hash)) {
      throw Failure(EX_DATAERR, "its vocabulary is malformed");
    }
  }

  // The training messages that held it; none for a term outside the vocabulary.
  ClassCounts messages_with(const Term& term) const { return slots_[slot_in(slots_, term.hash)].messages; }

  // A clue for each of `terms` that is in the vocabulary.
  template <class Weigh>
  Explanation explain(const std::string& share, std::span<const Term> terms, Weigh log_odds_of) const {
    Explanation explanation;
    for (const Term& term : terms) {
      const ClassCounts seen = messages_with(term);
      if (seen.total() == 0) continue;
      explanation.clues.push_back({share, term.text, log_odds_of(term), seen.spam, seen.ham});
    }
    return explanation;
  }

 private:
  static size_t slot_in(std::span<const Entry> slots, uint64_t hash) {
    size_t slot = hash & (slots.size() - 1);
    while (slots[slot].hash != 0 && slots[slot].hash != hash) slot = (slot + 1) & (slots.size() - 1);
    return slot;
  }

  std::span<const Entry> slots_;
};

}  // namespace nbmilter
