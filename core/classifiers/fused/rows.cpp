#include "core/classifiers/fused/rows.h"

#include <algorithm>
#include <utility>

#include "core/os/parallel.h"

namespace nbmilter::fused {
namespace {

constexpr double kLeaningSmoothing = 0.5;
constexpr double kMostLeaning = 3;  // so that one word neither makes a run nor ends it
static_assert(kMostLeaning * kLeaningSteps <= INT8_MAX);

Row make_row(Label label, Side side, const Features& features, const Tables& tables) {
  Row row{label, {}, {}};
  std::vector<Slot> slots(features.all.size());
  uint32_t count = 0;
  for (const size_t channel : channels_of(side)) {
    const std::span<const Bucket> table = tables[channel];
    const std::span<const Feature> wanted = features_of(side, features, channel);
    prefetch(table, wanted);
    for (const Feature feature : wanted) {
      slots[count] = find_slot(table, feature);
      count += slots[count] != unknown_slot(table.size()) ? 1 : 0;
    }
    row.starts[channel + 1] = count;
  }
  row.slots.assign(slots.begin(), slots.begin() + count);
  return row;
}

}  // namespace

std::vector<Leaning> word_leanings(const Corpus& corpus, const Vocabulary& vocabulary,
                                   std::optional<Label> left_out) {
  const auto spam = static_cast<double>(corpus.count(Label::spam));
  const ClassSizes messages = {static_cast<double>(corpus.size()) - spam, spam};
  std::vector<Leaning> leanings(vocabulary.word_counts.size());
  std::ranges::transform(vocabulary.word_counts, leanings.begin(), [&](Counts counts) {
    if (left_out && counts[static_cast<size_t>(*left_out)] > 0) --counts[static_cast<size_t>(*left_out)];
    const double ratio = log_ratio(counts, messages, kLeaningSmoothing);
    return static_cast<Leaning>(std::lrint(std::clamp(ratio, -kMostLeaning, kMostLeaning) * kLeaningSteps));
  });
  return leanings;
}

std::array<std::vector<Row>, kSides> make_rows(const Corpus& corpus, const Marks& marks,
                                               const Vocabulary& vocabulary) {
  const Tables& tables = vocabulary.tables;
  // A message must not help to choose its own passage, since new mail cannot.
  const std::array leanings = {word_leanings(corpus, vocabulary, Label::ham),
                               word_leanings(corpus, vocabulary, Label::spam)};
  std::array<std::vector<Row>, kSides> rows;
  for (std::vector<Row>& side : rows) side.resize(corpus.size());
  parallel_for(corpus.size(), [&](size_t index) {
    const Label label = corpus.label(index);
    Record record = corpus.record(index);
    const Message message = marks.read_without(record);
    const SampledMessage sampled(message);
    const Passage passage = worst_passage(sampled, [&](Feature word) {
      return leanings[std::to_underlying(label)][find_slot(tables[kWords], word)];
    });
    const Features whole = extract_features(sampled);
    for (const Side side : {kText, kSender, kBareHeader})
      rows[side][index] = make_row(label, side, whole, tables);
    rows[kPassage][index] = make_row(label, kPassage, passage_features(message, passage), tables);
  });
  return rows;
}

}  // namespace nbmilter::fused
