// Counts the words of one message, and of a corpus.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "core/classifiers/classifier.h"

namespace nbmilter {

// Of a longer word, only the start counts.
inline constexpr size_t kMaxTermBytes = 128;
inline constexpr size_t kMaxVocabulary = 500'000;

struct ClassCounts {
  uint32_t ham = 0;
  uint32_t spam = 0;

  uint32_t& operator[](Label label) { return label == Label::spam ? spam : ham; }
  uint32_t operator[](Label label) const { return label == Label::spam ? spam : ham; }
  uint64_t total() const { return uint64_t{ham} + spam; }
};

ClassCounts class_sizes(const Corpus& corpus);

// A word of one message.
struct Term {
  uint64_t hash = 0;  // never 0
  std::string text;
  uint32_t count = 0;
};

// In the order of their first use.
std::vector<Term> distinct_terms(std::vector<std::string> words);

// A word of a corpus.
struct CountedTerm {
  uint64_t hash = 0;
  std::string text;
  ClassCounts messages;  // that hold it
  ClassCounts uses;
};

struct TermCounts {
  // The kMaxVocabulary that most messages hold, in that order.
  std::vector<CountedTerm> terms;
  uint64_t uses = 0;  // of all words
};

// Deterministic, on all cores, in bounded memory. One message adds at most `max_uses` to a term's uses.
TermCounts count_terms(const Corpus& corpus, decltype(Engine::words) words, const TrainingSettings& settings,
                       uint32_t max_uses = std::numeric_limits<uint32_t>::max());

}  // namespace nbmilter
