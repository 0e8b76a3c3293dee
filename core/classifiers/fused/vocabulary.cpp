#include "core/classifiers/fused/vocabulary.h"

#include <algorithm>

#include "core/os/page_buffer.h"
#include "core/os/parallel.h"

namespace nbmilter::fused {
namespace {

constexpr size_t kMessagesAtOnce = 256;

// Counts the messages that have each feature of one channel, in fixed memory. When there is no room, a
// newcomer wears the rarest neighbour down, so the frequent and the recent stay.
class Tally {
 public:
  struct Entry {
    Feature feature;
    uint32_t count;
  };

  explicit Tally(size_t messages) : memory_(std::min<size_t>(messages * 16, 1 << 17) * sizeof(Line)) {}

  void add(std::span<const Feature> features) {
    for (const Feature feature : features) __builtin_prefetch(&line_of(feature));
    for (const Feature feature : features) add(feature);
  }

  // The most frequent first.
  std::vector<Entry> repeated() {
    std::vector<Entry> entries;
    for (const Entry& entry : memory_.span<Entry>()) {
      if (entry.count > 1) entries.push_back(entry);
    }
    std::ranges::stable_sort(entries, std::greater(), &Entry::count);
    return entries;
  }

 private:
  using Line = std::array<Entry, 8>;

  Line& line_of(Feature feature) {
    const std::span<Line> lines = memory_.span<Line>();
    return lines[uint64_t{feature} * lines.size() >> 32];
  }

  void add(Feature feature) {
    Line& line = line_of(feature);
    for (Entry& entry : line) {
      if (entry.feature != feature && entry.count > 0) continue;
      entry = {feature, entry.count + 1};
      return;
    }
    auto* rarest = std::ranges::min_element(line, {}, &Entry::count);
    if (--rarest->count > 0) return;
    std::copy(rarest + 1, line.end(), rarest);
    line.back() = {feature, 1};
  }

  PageBuffer memory_;
};

std::vector<Bucket> table_for(const std::vector<Tally::Entry>& entries) {
  std::vector<Bucket> table(std::min(entries.size() / 4 + 1, kMaxBuckets) + 1);
  for (const Tally::Entry& entry : entries) {
    for (uint16_t& key : table[bucket_of(entry.feature, table.size())].keys) {
      if (key == 0) key = key_of(entry.feature);
      if (key == key_of(entry.feature)) break;
    }
  }
  return table;
}

}  // namespace

Vocabulary choose_vocabulary(const Corpus& corpus, const Marks& marks) {
  std::vector<Tally> tallies;
  tallies.reserve(kChannels);
  while (tallies.size() < kChannels) tallies.emplace_back(corpus.size());
  std::vector<std::vector<Feature>> words(corpus.size());
  for (size_t first = 0; first < corpus.size(); first += kMessagesAtOnce) {
    std::vector<Features> batch(std::min(kMessagesAtOnce, corpus.size() - first));
    parallel_for(batch.size(), [&](size_t index) {
      Record record = corpus.record(first + index);
      batch[index] = extract_features(marks.read_without(record));
      const std::span<const Feature> found = batch[index].in(kWords);
      words[first + index].assign(found.begin(), found.end());
    });
    parallel_for(kChannels, [&](size_t channel) {
      for (const Features& features : batch) tallies[channel].add(features.in(channel));
    });
  }
  Vocabulary vocabulary;
  Tables& tables = vocabulary.tables;
  parallel_for(kChannels, [&](size_t channel) { tables[channel] = table_for(tallies[channel].repeated()); });

  vocabulary.word_counts.resize(tables[kWords].size() * kBucketSlots);
  for (size_t index = 0; index < corpus.size(); ++index) {
    const auto label = static_cast<size_t>(corpus.label(index));
    for (const Feature word : words[index]) ++vocabulary.word_counts[find_slot(tables[kWords], word)][label];
  }
  vocabulary.word_counts[unknown_slot(tables[kWords].size())] = {};
  return vocabulary;
}

}  // namespace nbmilter::fused
