#include "core/learning/appeal.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/learning/jury.h"
#include "core/learning/scores.h"
#include "core/learning/selection.h"

namespace nbmilter {
namespace {

constexpr size_t kFewestForAppeal = 20;
constexpr size_t kMostAppeals = 4;  // each takes three small trainings
// More would outvote the others' spam by its number alone.
constexpr size_t kMostTried = 300;
constexpr double kLeastShareLearned = 0.8;
constexpr double kMostSpamLost = 0.02;

size_t count_as_ham(const std::vector<double>& scores) {
  return static_cast<size_t>(std::ranges::count_if(scores, [](double score) { return score < 0; }));
}

class Appeal {
 public:
  Appeal(Database& store, const std::vector<Entry>& labels, std::string_view person) : store_(store) {
    size_t spam = 0;
    for (Entry& entry : jury_sample(labels, {person})) {
      const bool is_held_out = entry.label == Label::spam && ++spam % 4 == 0;
      (is_held_out ? others_spam_ : base_).push_back(std::move(entry));
    }
    // The user's own spam shows what else is new about their mail.
    size_t own = 0;
    for (const Entry& entry : labels) {
      if (entry.person() == person && entry.label == Label::spam && !entry.is_set_aside() &&
          ++own <= kMostTried)
        base_.push_back(entry);
    }
  }

  // Each half of the doubted mail is judged by a model that has learned the other.
  void hear(const std::vector<Entry*>& doubted) const {
    if (!is_enough_to_train(base_)) return;
    const StoreCorpus others_spam(store_, others_spam_);
    const auto lost_anyway = static_cast<double>(count_as_ham(scores_of(learn({}), others_spam)));
    std::array<std::vector<Entry>, 2> halves;
    for (size_t at = 0; at < doubted.size(); ++at) halves[at % 2].push_back(*doubted[at]);
    std::array<std::vector<double>, 2> scores;
    for (size_t half = 0; half < 2; ++half) {
      const Knowledge trial = learn(halves[1 - half]);
      const auto lost = static_cast<double>(count_as_ham(scores_of(trial, others_spam)));
      if (lost - lost_anyway > kMostSpamLost * static_cast<double>(others_spam.size())) return;
      scores[half] = scores_of(trial, StoreCorpus(store_, halves[half]));
      if (static_cast<double>(count_as_ham(scores[half])) <
          kLeastShareLearned * static_cast<double>(halves[half].size()))
        return;
    }
    for (size_t at = 0; at < doubted.size(); ++at) {
      if (scores[at % 2][at / 2] < 0) doubted[at]->review = Review::none;
    }
  }

 private:
  Knowledge learn(std::vector<Entry> entries) const {
    entries.resize(std::min(entries.size(), kMostTried));
    entries.insert(entries.end(), base_.begin(), base_.end());
    return Knowledge::of(Model::train(StoreCorpus(store_, one_label_each(std::move(entries))), {}));
  }

  Database& store_;
  std::vector<Entry> base_;
  std::vector<Entry> others_spam_;
};

}  // namespace

void hear_appeals(Database& store, std::vector<Entry>& labels) {
  std::map<std::string_view, std::vector<Entry*>> by_person;
  for (Entry& entry : labels) {
    if (entry.review == Review::doubted && entry.label == Label::ham && !entry.reported)
      by_person[entry.person()].push_back(&entry);
  }
  std::vector<std::vector<Entry*>> appeals;
  for (auto& [person, doubted] : by_person) {
    if (doubted.size() >= kFewestForAppeal) appeals.push_back(std::move(doubted));
  }
  std::ranges::stable_sort(appeals, std::greater(), &std::vector<Entry*>::size);
  appeals.resize(std::min(appeals.size(), kMostAppeals));
  for (const std::vector<Entry*>& doubted : appeals)
    Appeal(store, labels, doubted.front()->person()).hear(doubted);
}

}  // namespace nbmilter
