#include "core/classifiers/fused/fused.h"

#include "core/classifiers/fused/formula.h"
#include "core/classifiers/fused/layout.h"
#include "core/classifiers/fused/table.h"
#include "core/codec/bytes.h"
#include "core/text/fold.h"
#include "core/text/words.h"

namespace nbmilter::fused {
namespace {

constexpr uint32_t kVersion = 2;

struct ChannelTable {
  Sums<double> look_up(std::span<const Feature> features) const {
    Sums<int32_t> sums;
    for (const Feature feature : features) __builtin_prefetch(&buckets[bucket_of(feature, buckets.size())]);
    for (const Feature feature : features) {
      const Slot slot = find_slot(buckets, feature);
      const Bucket& bucket = buckets[slot / kBucketSlots];
      const size_t lane = slot % kBucketSlots;
      sums.add(bucket.weights[lane], bucket.squares[lane], bucket.ratios[lane]);
    }
    return {sums.weight * units.weight, sums.square * units.square, sums.ratio * units.ratio,
            static_cast<double>(sums.strong)};
  }

  Units units;
  std::span<const Bucket> buckets;
  std::span<const Counts> counts;
};

class FusedClassifier : public Classifier {
 public:
  explicit FusedClassifier(std::string_view bytes) {
    ByteReader reader(bytes);
    blend_ = reader.get<Blend>();
    for (ChannelTable& table : tables_) {
      table = {reader.get<Units>(), reader.get_array<Bucket>(), reader.get_array<Counts>()};
      const size_t size = table.buckets.size();
      if (size < 2 || size > kMaxBuckets + 1 || table.counts.size() != size * kBucketSlots) {
        throw Failure(EX_DATAERR, "a table has an impossible size");
      }
    }
  }

  Shares weigh(const Message& message) const override {
    const MessageSums sums = look_up(extract_features(message));
    Shares shares = {{"baseline", blend_.bias}};
    for (size_t channel = 0; channel < kChannels; ++channel)
      shares.push_back({kChannelNames[channel], share_of(sums[channel], channel, sums)});
    return shares;
  }

  Explanation explain(const Message& message) const override {
    std::vector<std::string> names;
    const Features features = extract_features(message, &names);
    const MessageSums sums = look_up(features);
    Explanation explanation;
    for (size_t channel = 0; channel < kChannels; ++channel) {
      const std::string share(kChannelNames[channel]);
      // Four bytes tell a reader nothing; the words around them are listed.
      if (share.ends_with("grams")) continue;
      const ChannelTable& table = tables_[channel];
      for (size_t index = features.starts[channel]; index < features.starts[channel + 1]; ++index) {
        const Feature feature = features.all[index];
        const double log_odds = share_of(table.look_up({&feature, 1}), channel, sums);
        const auto [ham, spam] = table.counts[find_slot(table.buckets, feature)];
        if (log_odds != 0) explanation.clues.push_back({share, names[index], log_odds, spam, ham});
      }
    }
    return explanation;
  }

 private:
  MessageSums look_up(const Features& features) const {
    MessageSums sums;
    for (size_t channel = 0; channel < kChannels; ++channel)
      sums[channel] = tables_[channel].look_up(features.in(channel));
    return sums;
  }

  // The log-odds that some features of a channel add to a message with the sums `whole`.
  double share_of(const Sums<double>& some, size_t channel, const MessageSums& whole) const {
    const Side side = side_of(channel);
    return blend_.factors[linear_opinion(side)] * some.weight * channel_gain(channel, whole[channel].square) +
           blend_.factors[bayes_opinion(side)] * some.ratio * bayes_gain(whole, side);
  }

  Blend blend_;
  std::array<ChannelTable, kChannels> tables_;
};

std::unique_ptr<Classifier> load(std::string_view tables) {
  return std::make_unique<FusedClassifier>(tables);
}

std::vector<std::string> words_of(const Message& message, const TrainingSettings& /*settings*/) {
  const Words words(fold(message.subject + "\n" + message.text(), Folding::readable));
  std::vector<std::string> found(words.size());
  for (size_t index = 0; index < found.size(); ++index) found[index] = words[index];
  return found;
}

}  // namespace
}  // namespace nbmilter::fused

nbmilter::Engine nbmilter::fused_engine() {
  return {"fused", fused::kVersion, fused::train, fused::load, fused::words_of};
}
