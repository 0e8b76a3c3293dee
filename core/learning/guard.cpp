#include "core/learning/guard.h"

#include <algorithm>
#include <cmath>

#include "core/os/parallel.h"

namespace nbmilter {
namespace {

using Indexes = std::vector<size_t>;

constexpr size_t kMaxCompared = 5000;  // of each class
constexpr size_t kMinDisputedForTrial = 10;
// Contradictory labels make a calibrated model unsure, so harm shows at even odds before it shows at the
// threshold.
constexpr double kShareAtThreshold = 0.005;
constexpr double kShareAtEvenOdds = 0.02;

std::vector<double> weigh(const Model& model, const Corpus& corpus, const Indexes& indexes) {
  std::vector<double> evidence(indexes.size());
  parallel_for(indexes.size(), [&](size_t at) {
    evidence[at] = model.classifier().weigh(corpus.excerpt(indexes[at])).log_odds;
  });
  return evidence;
}

Indexes spread(const Indexes& indexes, size_t at_most) {
  Indexes sample(std::min(indexes.size(), at_most));
  for (size_t at = 0; at < sample.size(); ++at) sample[at] = indexes[at * indexes.size() / sample.size()];
  return sample;
}

// Two models' evidence on the same messages.
struct Comparison {
  Comparison(const Model& old_model, const Model& new_model, const Corpus& corpus, const Indexes& indexes)
      : before(weigh(old_model, corpus, indexes)), after(weigh(new_model, corpus, indexes)) {}

  Shift shift(double cut) const {
    Shift shift{before.size(), 0, 0};
    for (size_t at = 0; at < before.size(); ++at) {
      if (before[at] < cut && after[at] >= cut) ++shift.newly_flagged;
      if (before[at] >= cut && after[at] < cut) ++shift.newly_passed;
    }
    return shift;
  }

  std::optional<Shift> harm_to_ham(double threshold_evidence) const {
    if (const Shift at = shift(threshold_evidence); at.flags_clearly_more(kShareAtThreshold)) return at;
    if (const Shift at = shift(0); at.flags_clearly_more(kShareAtEvenOdds)) return at;
    return std::nullopt;
  }

  std::vector<double> before;
  std::vector<double> after;
};

// The corpus, by what the current model was told of each message.
struct Groups {
  Groups(const StoreCorpus& corpus, const Members& trusted) {
    for (size_t index = 0; index < corpus.size(); ++index) {
      const Entry& entry = corpus.entries()[index];
      const std::optional<Label> before = trusted.label_of(entry.id);
      if (before == entry.label) {
        (entry.label == Label::ham ? ham : spam).push_back(index);
      } else if (entry.label == Label::spam) {
        new_spam.push_back(index);
        if (before) former_ham.push_back(index);
      }
    }
  }

  Indexes ham;
  Indexes spam;
  Indexes new_spam;
  Indexes former_ham;  // part of new_spam
};

// A model remembers the ham that it was trained on, which hides what it does to other ham. So two more are
// trained, with and without the new labels, and compared on the newest trusted ham, which neither has seen.
std::optional<Shift> harm_to_unseen_ham(const Proposal& proposal, const Groups& groups) {
  if (groups.ham.size() <= kMinMessagesToTrain || groups.spam.size() < kMinMessagesToTrain)
    return std::nullopt;
  const size_t count =
      std::min({groups.ham.size() / 4, groups.ham.size() - kMinMessagesToTrain, kMaxCompared});
  const Indexes unseen(groups.ham.end() - static_cast<ptrdiff_t>(count), groups.ham.end());
  const auto train = [&](bool with_new_labels) {
    Indexes indexes;
    for (size_t index = 0; index < proposal.corpus.size(); ++index) {
      if (std::ranges::binary_search(unseen, index)) continue;
      if (with_new_labels || proposal.trusted.has(proposal.corpus.entries()[index])) indexes.push_back(index);
    }
    return Model::train(CorpusSubset(proposal.corpus, std::move(indexes)), proposal.settings);
  };
  return Comparison(*train(false), *train(true), proposal.corpus, unseen)
      .harm_to_ham(proposal.threshold_evidence);
}

}  // namespace

bool Shift::flags_clearly_more(double share) const {
  const double gain = static_cast<double>(newly_flagged) - static_cast<double>(newly_passed);
  const double by_chance = 3 * std::sqrt(static_cast<double>(newly_flagged + newly_passed));
  return gain > share * static_cast<double>(messages) && gain >= by_chance;
}

Review review(const Proposal& proposal) {
  const StoreCorpus& corpus = proposal.corpus;
  const Groups groups(corpus, proposal.trusted);
  Review review;
  std::vector<double> evidence(groups.new_spam.size(), -1);
  if (proposal.current != nullptr) {
    // To relabel a few messages is a correction. To relabel most of the ham is not.
    const Indexes& trusted_ham =
        groups.former_ham.size() > groups.ham.size() ? groups.former_ham : groups.ham;
    const Comparison ham(*proposal.current, proposal.model, corpus, spread(trusted_ham, kMaxCompared));
    const Comparison spam(*proposal.current, proposal.model, corpus, spread(groups.spam, kMaxCompared));
    review.ham = ham.shift(proposal.threshold_evidence);
    review.spam = spam.shift(proposal.threshold_evidence);
    if (proposal.same_settings && !groups.new_spam.empty()) {
      review.objection = ham.harm_to_ham(proposal.threshold_evidence);
    }
    evidence = weigh(*proposal.current, corpus, groups.new_spam);
  }
  Indexes disputed;
  for (size_t at = 0; at < evidence.size(); ++at) {
    if (evidence[at] < 0) disputed.push_back(groups.new_spam[at]);
  }
  if (!review.objection && disputed.size() >= kMinDisputedForTrial) {
    review.objection = harm_to_unseen_ham(proposal, groups);
  }
  for (const size_t index : disputed.empty() ? groups.new_spam : disputed) {
    review.suspects.push_back(corpus.entries()[index]);
  }
  return review;
}

}  // namespace nbmilter
