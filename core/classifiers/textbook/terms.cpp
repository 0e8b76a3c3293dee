#include "core/classifiers/textbook/terms.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <tuple>

#include "core/os/ordered_pool.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kMessagesPerJob = 16;

// Terms in the order added, found by their hash.
template <class Entry>
class TermSet {
 public:
  explicit TermSet(size_t most) : positions_(std::bit_ceil(2 * most + 1)) {}

  // Takes `text` if the term is new.
  Entry& find_or_add(uint64_t hash, std::string& text) {
    uint32_t& position = position_of(hash);
    if (position == 0) {
      entries_.emplace_back().hash = hash;
      entries_.back().text = std::move(text);
      position = static_cast<uint32_t>(entries_.size());
    }
    return entries_[position - 1];
  }

  size_t size() const { return entries_.size(); }
  std::vector<Entry> take() { return std::move(entries_); }

  void assign(std::vector<Entry> entries) {
    entries_ = std::move(entries);
    std::ranges::fill(positions_, 0);
    for (uint32_t at = 0; at < entries_.size(); ++at) position_of(entries_[at].hash) = at + 1;
  }

 private:
  uint32_t& position_of(uint64_t hash) {
    for (uint64_t slot = hash;; ++slot) {
      uint32_t& position = positions_[slot & (positions_.size() - 1)];
      if (position == 0 || entries_[position - 1].hash == hash) return position;
    }
  }

  std::vector<uint32_t> positions_;  // in entries_, counted from 1
  std::vector<Entry> entries_;
};

std::vector<CountedTerm> commonest(std::vector<CountedTerm> terms) {
  std::ranges::sort(terms, std::greater(),
                    [](const CountedTerm& term) { return std::tuple(term.messages.total(), term.hash); });
  terms.resize(std::min(terms.size(), kMaxVocabulary));
  return terms;
}

}  // namespace

ClassCounts class_sizes(const Corpus& corpus) {
  return {static_cast<uint32_t>(corpus.count(Label::ham)), static_cast<uint32_t>(corpus.count(Label::spam))};
}

std::vector<Term> distinct_terms(std::vector<std::string> words) {
  TermSet<Term> terms(words.size());
  for (std::string& word : words) {
    if (word.size() > kMaxTermBytes) word = std::string(utf8_prefix(word, kMaxTermBytes));
    ++terms.find_or_add(std::max<uint64_t>(XXH3_64bits(word.data(), word.size()), 1), word).count;
  }
  return terms.take();
}

TermCounts count_terms(const Corpus& corpus, decltype(Engine::words) words, const TrainingSettings& settings,
                       uint32_t max_uses) {
  constexpr size_t kMaxCounted = 4 * kMaxVocabulary;
  TermSet<CountedTerm> counted(kMaxCounted);
  uint64_t all_uses = 0;
  const auto add = [&](std::vector<Term>& terms, Label label) {
    for (Term& term : terms) {
      if (counted.size() == kMaxCounted) counted.assign(commonest(counted.take()));
      CountedTerm& total = counted.find_or_add(term.hash, term.text);
      ++total.messages[label];
      total.uses[label] += std::min(term.count, max_uses);
      all_uses += term.count;
    }
  };

  OrderedPool pool;
  for (size_t first = 0; first < corpus.size(); first += kMessagesPerJob) {
    pool.add([&, first] {
      OrderedPool::Steps steps;
      for (size_t index = first; index < std::min(first + kMessagesPerJob, corpus.size()); ++index) {
        steps.emplace_back(
            [&, index,
             terms = distinct_terms(words(read_message(corpus.record(index)), settings))]() mutable {
              add(terms, corpus.label(index));
            });
      }
      return steps;
    });
  }
  pool.finish();
  return {commonest(counted.take()), all_uses};
}

}  // namespace nbmilter
