#include "core/learning/guard.h"

#include <algorithm>
#include <cmath>

#include "core/learning/scores.h"

namespace nbmilter {
namespace {

using Indexes = std::vector<size_t>;

constexpr size_t kMaxCompared = 5000;  // of each class
constexpr size_t kMinDisputedForTrial = 10;
// Contradictory labels make a calibrated model unsure. So harm to ham shows at even odds before it shows at
// the threshold, and spam that is reported as ham can leave a model that flags nothing. The share at even
// odds is wide, since the few misfiled messages of any real Junk folder move much ham there and flag none of
// it.
constexpr double kHamShareAtThreshold = 0.005;
constexpr double kHamShareAtEvenOdds = 0.2;
constexpr double kSpamShareAtThreshold = 0.5;
constexpr size_t kMinSpamToJudge = 50;

// Two models' scores of the same messages.
struct Comparison {
  Comparison(const Knowledge& old_model, const Knowledge& new_model, const Corpus& corpus,
             const Indexes& indexes)
      : before(scores_of(old_model, CorpusSubset(corpus, indexes))),
        after(scores_of(new_model, CorpusSubset(corpus, indexes))) {}

  Shift shift(double cut) const {
    Shift shift{before.size(), 0, 0};
    for (size_t at = 0; at < before.size(); ++at) {
      if (before[at] < cut && after[at] >= cut) ++shift.newly_flagged;
      if (before[at] >= cut && after[at] < cut) ++shift.newly_passed;
    }
    return shift;
  }

  std::vector<double> before;
  std::vector<double> after;
};

std::optional<Harm> find_harm(const Comparison& ham, const Comparison& spam, const Proposal& proposal) {
  const double threshold = logit(proposal.threshold);
  const double even_odds = logit(proposal.proposed.prior);
  for (const auto& [cut, share] :
       {std::pair(threshold, kHamShareAtThreshold), {even_odds, kHamShareAtEvenOdds}}) {
    const Shift at = ham.shift(cut);
    if (at.flags_clearly_more(share))
      return Harm{Label::ham, at.messages, at.newly_flagged - at.newly_passed};
  }
  const Shift at = spam.shift(threshold);
  const Shift undone{at.messages, at.newly_passed, at.newly_flagged};
  if (at.messages < kMinSpamToJudge || !undone.flags_clearly_more(kSpamShareAtThreshold)) return std::nullopt;
  return Harm{Label::spam, at.messages, at.newly_passed - at.newly_flagged};
}

// The corpus, by what the current model was told of each message.
struct Groups {
  Groups(const StoreCorpus& corpus, const Members& trusted) {
    for (size_t index = 0; index < corpus.size(); ++index) {
      const Entry& entry = corpus.entries()[index];
      const std::optional<Label> before = trusted.label_of(entry.id);
      if (before == entry.label) {
        (entry.label == Label::ham ? ham : spam).push_back(index);
      } else {
        fresh.push_back(index);
        if (before == Label::ham) former_ham.push_back(index);
      }
    }
  }

  Indexes ham;
  Indexes spam;
  Indexes fresh;       // new or relabelled
  Indexes former_ham;  // part of those
};

Indexes spread(const Indexes& indexes) {
  Indexes sample(std::min(indexes.size(), kMaxCompared));
  for (size_t at = 0; at < sample.size(); ++at) sample[at] = indexes[at * indexes.size() / sample.size()];
  return sample;
}

// Leaves enough to train on.
Indexes newest_quarter(const Indexes& indexes) {
  const size_t count = std::min({indexes.size() / 4, indexes.size() - kMinMessagesToTrain, kMaxCompared});
  return {indexes.end() - static_cast<ptrdiff_t>(count), indexes.end()};
}

// All of them, if there is no model to ask.
Indexes disputed_by(const Knowledge& knowledge, const Corpus& corpus, const Indexes& indexes) {
  if (!knowledge.classifier) return indexes;
  const std::vector<double> scores = scores_of(knowledge, CorpusSubset(corpus, indexes));
  Indexes disputed;
  for (size_t at = 0; at < indexes.size(); ++at) {
    if ((scores[at] >= logit(knowledge.prior)) != (corpus.label(indexes[at]) == Label::spam))
      disputed.push_back(indexes[at]);
  }
  return disputed;
}

// A model remembers the mail that it was trained on, which hides what it does to other mail. So two more are
// trained, with and without the new labels, and compared on trusted mail that neither has seen.
std::optional<Harm> run_trial(const Proposal& proposal, const Groups& groups) {
  if (std::min(groups.ham.size(), groups.spam.size()) < kMinMessagesToTrain) return std::nullopt;
  const StoreCorpus& corpus = proposal.corpus;
  const Indexes ham = newest_quarter(groups.ham);
  const Indexes spam = newest_quarter(groups.spam);
  const auto train = [&](bool with_new_labels) {
    Indexes indexes;
    for (size_t index = 0; index < corpus.size(); ++index) {
      if (std::ranges::binary_search(ham, index) || std::ranges::binary_search(spam, index)) continue;
      if (with_new_labels || proposal.trusted.has(corpus.entries()[index])) indexes.push_back(index);
    }
    return Knowledge::of(Model::train(CorpusSubset(corpus, std::move(indexes)), proposal.settings),
                         proposal.proposed.prior);
  };
  const auto without = train(false);
  const auto with = train(true);
  return find_harm({without, with, corpus, ham}, {without, with, corpus, spam}, proposal);
}

}  // namespace

bool Shift::flags_clearly_more(double share) const {
  const double gain = static_cast<double>(newly_flagged) - static_cast<double>(newly_passed);
  const double by_chance = 3 * std::sqrt(static_cast<double>(newly_flagged + newly_passed));
  return gain > share * static_cast<double>(messages) && gain >= by_chance;
}

GuardFindings guard(const Proposal& proposal) {
  const StoreCorpus& corpus = proposal.corpus;
  const Groups groups(corpus, proposal.trusted);
  GuardFindings findings;
  if (proposal.current.classifier) {
    // To relabel a few messages is a correction. To relabel most of the ham is not.
    const Indexes& trusted_ham =
        groups.former_ham.size() > groups.ham.size() ? groups.former_ham : groups.ham;
    const Comparison ham(proposal.current, proposal.proposed, corpus, spread(trusted_ham));
    const Comparison spam(proposal.current, proposal.proposed, corpus, spread(groups.spam));
    findings.ham = ham.shift(logit(proposal.threshold));
    findings.spam = spam.shift(logit(proposal.threshold));
    if (proposal.same_settings && !groups.fresh.empty()) {
      findings.objection = find_harm(ham, spam, proposal);
    }
  }
  const Indexes disputed = disputed_by(proposal.current, corpus, groups.fresh);
  if (!findings.objection && disputed.size() >= kMinDisputedForTrial)
    findings.objection = run_trial(proposal, groups);
  if (!findings.objection) return findings;
  for (const size_t index : disputed.empty() ? groups.fresh : disputed) {
    findings.suspects.push_back(corpus.entries()[index]);
  }
  return findings;
}

}  // namespace nbmilter
