#include "core/classifiers/fused/vocabulary.h"

#include <algorithm>

#include "core/os/page_buffer.h"
#include "core/os/parallel.h"

namespace nbmilter::fused {
namespace {

constexpr size_t kMessagesAtOnce = 512;

Features features_of(const Corpus& corpus, size_t index) {
  return extract_features(read_message(corpus.record(index)));
}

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

Tables choose_vocabulary(const Corpus& corpus) {
  std::vector<Tally> tallies;
  tallies.reserve(kChannels);
  while (tallies.size() < kChannels) tallies.emplace_back(corpus.size());
  for (size_t first = 0; first < corpus.size(); first += kMessagesAtOnce) {
    std::vector<Features> batch(std::min(kMessagesAtOnce, corpus.size() - first));
    parallel_for(batch.size(), [&](size_t index) { batch[index] = features_of(corpus, first + index); });
    parallel_for(kChannels, [&](size_t channel) {
      for (const Features& features : batch) tallies[channel].add(features.in(channel));
    });
  }
  Tables tables;
  parallel_for(kChannels, [&](size_t channel) { tables[channel] = table_for(tallies[channel].repeated()); });
  return tables;
}

std::vector<Row> make_rows(const Corpus& corpus, const Tables& tables) {
  std::vector<Row> rows(corpus.size());
  parallel_for(rows.size(), [&](size_t index) {
    const Features features = features_of(corpus, index);
    Row& row = rows[index];
    row.label = corpus.label(index);
    std::vector<Slot> slots(features.all.size());
    uint32_t count = 0;
    for (size_t channel = 0; channel < kChannels; ++channel) {
      const std::span<const Bucket> table = tables[channel];
      for (const Feature feature : features.in(channel)) {
        slots[count] = find_slot(table, feature);
        count += slots[count] != unknown_slot(table.size()) ? 1 : 0;
      }
      row.starts[channel + 1] = count;
    }
    row.slots.assign(slots.begin(), slots.begin() + count);
  });
  return rows;
}

}  // namespace nbmilter::fused
