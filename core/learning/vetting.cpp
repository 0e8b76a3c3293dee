#include "core/learning/vetting.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/judge/likeness.h"
#include "core/learning/appeal.h"
#include "core/learning/jury.h"
#include "core/os/parallel.h"
#include "core/store/messages.h"

namespace nbmilter {
namespace {

using Indexes = std::vector<size_t>;

// A jury that is this sure, in log-odds, confirms a label or flatly contradicts it. Spam that the filter
// missed lies between the two, and that is the mail that teaches most.
constexpr double kSure = 3;
// A source is careless if so many of its labels are flatly contradicted, and that is so large a share of
// those that are not confirmed. An honest one's unconfirmed labels are mostly close calls.
constexpr size_t kFewestForCarelessness = 3;
constexpr double kCarelessShare = 1.0 / 3;
constexpr size_t kMostCompared = 8;  // earlier messages with the same band

class Vetting {
 public:
  Vetting(Database& store, std::vector<Entry>& labels) : store_(store), labels_(labels) {}

  void run() {
    hear(open_cases());
    if (doubted().empty()) return;
    // Wrong labels made the first juries unsure of everything. These have not seen them.
    hear(Indexes(unconfirmed_));
    lift_where_users_agree();
    hear_appeals(store_, labels_);
  }

 private:
  using Source = std::pair<std::string_view, Label>;

  static Source source_of(const Entry& entry) { return {entry.user, entry.label}; }

  Indexes open_cases() {
    std::set<std::pair<std::string_view, Label>> vouched_for;
    for (Entry& entry : labels_) {
      if (entry.review == Review::doubted) entry.review = Review::none;
      if (entry.user.empty() && !entry.is_set_aside()) vouched_for.emplace(entry.id, entry.label);
    }
    Indexes cases;
    for (size_t index = 0; index < labels_.size(); ++index) {
      const Entry& entry = labels_[index];
      if (!entry.user.empty() && entry.review == Review::none &&
          !vouched_for.contains({entry.id, entry.label}))
        cases.push_back(index);
    }
    return cases;
  }

  void hear(const Indexes& cases) {
    const auto found = ask_juries(store_, labels_, cases);
    unconfirmed_.clear();
    for (size_t at = 0; at < cases.size(); ++at) {
      if (found[at]) support_[cases[at]] = *found[at];
      labels_[cases[at]].review = Review::none;
      if (support_[cases[at]] < kSure) unconfirmed_.push_back(cases[at]);
    }
    find_careless_sources();
    for (const size_t index : unconfirmed_) {
      Entry& entry = labels_[index];
      if (support_[index] <= -kSure || careless_.contains(source_of(entry))) entry.review = Review::doubted;
    }
  }

  void find_careless_sources() {
    struct Tally {
      size_t unconfirmed = 0;
      size_t contradicted = 0;
    };
    std::map<Source, Tally> tallies;
    for (const size_t index : unconfirmed_) {
      Tally& tally = tallies[source_of(labels_[index])];
      ++tally.unconfirmed;
      if (support_[index] <= -kSure) ++tally.contradicted;
    }
    careless_.clear();
    for (const auto& [source, tally] : tallies) {
      if (tally.contradicted >= kFewestForCarelessness &&
          static_cast<double>(tally.contradicted) >= kCarelessShare * static_cast<double>(tally.unconfirmed))
        careless_.insert(source);
    }
  }

  Indexes doubted() const {
    Indexes found;
    std::ranges::copy_if(unconfirmed_, std::back_inserter(found),
                         [&](size_t index) { return labels_[index].review == Review::doubted; });
    return found;
  }

  // To leave spam lying in an inbox is no word on it, however many do so.
  bool is_deliberate(const Entry& entry) const {
    return entry.reported || entry.label == Label::spam || !careless_.contains(source_of(entry));
  }

  // Two people who say the same of a message, or of near copies, bear each other out.
  void lift_where_users_agree() {
    std::vector<Entry*> witnesses;
    std::vector<Entry> entries;
    for (const size_t index : unconfirmed_) {
      if (!is_deliberate(labels_[index])) continue;
      witnesses.push_back(&labels_[index]);
      entries.push_back(labels_[index]);
    }
    const StoreCorpus mail(store_, std::move(entries));
    std::vector<Likeness> likenesses(mail.size());
    parallel_for(mail.size(),
                 [&](size_t at) { likenesses[at] = Likeness::of(read_message(mail.record(at))); });

    const auto compare = [&](size_t one, size_t other) {
      Entry& a = *witnesses[one];
      Entry& b = *witnesses[other];
      if (a.label == b.label && a.person() != b.person() &&
          (a.id == b.id || likenesses[one].is_near(likenesses[other]))) {
        a.review = b.review = Review::none;
      }
    };
    std::unordered_map<uint32_t, Indexes> with_band;
    for (size_t at = 0; at < witnesses.size(); ++at) {
      if (at > 0) compare(at, at - 1);  // the same message, though it may say too little to have bands
      for (const uint32_t band : likenesses[at].bands()) {
        if (band == 0) continue;
        Indexes& earlier = with_band[band];
        for (const size_t other : earlier) compare(at, other);
        if (earlier.size() == kMostCompared) earlier.erase(earlier.begin());
        earlier.push_back(at);
      }
    }
  }

  Database& store_;
  std::vector<Entry>& labels_;
  std::vector<double> support_ = std::vector(labels_.size(), kSure);  // what no jury could judge is believed
  Indexes unconfirmed_;
  std::set<Source> careless_;
};

}  // namespace

std::vector<Entry> vet_labels(Database& store, std::vector<Entry> labels) {
  Vetting(store, labels).run();
  return labels;
}

}  // namespace nbmilter
