#include "core/classifiers/fused/fused.h"

#include <algorithm>

#include "core/classifiers/fused/side_tables.h"
#include "core/features/body_text.h"
#include "core/features/passage.h"
#include "core/text/fold.h"
#include "core/text/words.h"

namespace nbmilter::fused {
namespace {

constexpr uint32_t kVersion = 2;

// The wary reading ranks ordinary mail less well than the whole one, so it counts only from here up.
constexpr double kLeastWaryEvidence = 2.5;
// Neither of its sides may say more, so that each can overrule the other. A colleague may quote a pitch, and
// a stranger may have something to say.
constexpr double kMostFromSide = 4;
// What text past the limit is taken to say. It may hold anything.
constexpr double kLeastFromUnread = 2;
// Of a message whose text is all hidden. It is fixed, since a site may have seen no such spam yet.
constexpr double kHiddenTextEvidence = 4;

class FusedClassifier : public Classifier {
 public:
  explicit FusedClassifier(std::string_view bytes) {
    ByteReader reader(bytes);
    readings_ = reader.get<Readings>();
    leanings_ = reader.get_array<Leaning>();
    ClueCounts counts;
    for (size_t channel = 0; channel < kChannels; ++channel) {
      if (has_clues(channel)) counts[channel] = reader.get_array<Counts>();
    }
    for (const Side side : kAllSides) sides_.emplace_back(side, reader, counts);
    if (leanings_.size() != sides_[kText].buckets(kWords).size() * kBucketSlots) {
      throw Failure(EX_DATAERR, "its words and their leanings differ in number");
    }
  }

  Shares weigh(const Message& message) const override { return decide(SampledMessage(message)).shares; }

  Shares weigh_text(const Message& message) const override {
    Shares shares = {{"baseline", readings_.text.bias}};
    sides_[kText].add_shares(readings_.text, sides_[kText].look_up(extract_features(message)), shares);
    return shares;
  }

  Explanation explain(const Message& message) const override {
    const SampledMessage sampled(message, true);
    const Passage passage = passage_of(sampled);
    Explanation explanation{{}, passage.readable, decide(sampled).is_wary};
    const Blend& blend = explanation.passage_decided ? readings_.wary : readings_.whole;
    std::vector<std::string> names;
    const Features features = extract_features(sampled, &names);
    sides_[kBareHeader].add_clues(blend, features, names, explanation.clues);
    if (explanation.passage_decided) {
      names.clear();
      sides_[kPassage].add_clues(blend, passage_features(message, passage, &names), names, explanation.clues);
    } else {
      for (const Side side : {kText, kSender})
        sides_[side].add_clues(blend, features, names, explanation.clues);
    }
    return explanation;
  }

 private:
  struct Decision {
    Shares shares;
    bool is_wary;
  };

  Decision decide(const SampledMessage& sampled) const {
    const Features features = extract_features(sampled);
    const SideSums bare_header = sides_[kBareHeader].look_up(features);
    const double hidden = kHiddenTextEvidence * hidden_share(sampled.message);
    const auto start_with = [&](const Blend& blend) {
      Shares shares = {{"baseline", blend.bias}};
      if (hidden > 0) shares.push_back({"hidden text", hidden});
      sides_[kBareHeader].add_shares(blend, bare_header, shares);
      return shares;
    };

    Shares whole = start_with(readings_.whole);
    for (const Side side : {kText, kSender})
      sides_[side].add_shares(readings_.whole, sides_[side].look_up(features), whole);

    // For most mail no passage could be enough, so none is looked for.
    const double to_beat = std::max(sum_of(whole), kLeastWaryEvidence);
    Shares wary = start_with(readings_.wary);
    const double header = readings_.header_bias + sum_of(wary) - readings_.wary.bias - hidden;
    if (header > kMostFromSide) wary.push_back({"cap on the header", kMostFromSide - header});
    if (sum_of(wary) - readings_.passage_bias + kMostFromSide > to_beat) {
      add_passage(sampled, wary);
      if (sum_of(wary) > to_beat) return {std::move(wary), true};
    }
    return {std::move(whole), false};
  }

  void add_passage(const SampledMessage& sampled, Shares& shares) const {
    const Message& message = sampled.message;
    const double before = sum_of(shares);
    const SideTables& side = sides_[kPassage];
    side.add_shares(readings_.wary, side.look_up(passage_features(message, passage_of(sampled))), shares);
    const double passage = readings_.passage_bias + sum_of(shares) - before;
    if (passage > kMostFromSide) {
      shares.push_back({"cap on the passage", kMostFromSide - passage});
    } else if (passage < kLeastFromUnread && message.limits.has(Limit::text)) {
      shares.push_back({"unread text", kLeastFromUnread - passage});
    }
  }

  Passage passage_of(const SampledMessage& sampled) const {
    const std::span<const Bucket> words = sides_[kText].buckets(kWords);
    return worst_passage(sampled, [&](Feature word) { return leanings_[find_slot(words, word)]; });
  }

  Readings readings_;
  std::span<const Leaning> leanings_;  // by slot of the words' table
  std::vector<SideTables> sides_;      // by Side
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
