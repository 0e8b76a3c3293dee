#include "core/learning/retraining.h"

#include <algorithm>
#include <map>

#include "core/learning/retention.h"
#include "core/learning/vetting.h"
#include "core/store/correction_rows.h"
#include "core/store/forgetting.h"
#include "core/store/health.h"

namespace nbmilter {
namespace {

using Outcome = Retraining::Outcome;

// A source with under a tenth as many suspect labels as the worst one is first taken for a bystander.
constexpr size_t kBystanderRatio = 10;

class Retrainer {
 public:
  Retrainer(Database& store, const RetrainingOptions& options, Timestamp now)
      : store_(store), options_(options), now_(now), recipe_(recipe_of(options.training)) {}

  Retraining run() {
    store_.verify();
    if (live_ != nullptr) load_current();
    if (options_.unattended && generations_.on_hold()) {
      result_.outcome = Outcome::on_hold;
      return std::move(result_);
    }
    const std::vector<Entry> as_stored = list_labels(store_);
    labels_ = as_stored;
    select();
    if (!options_.unattended || options_.force || !is_current()) {
      labels_ = vet_labels(store_, std::move(labels_));
      if (options_.force) accept_all();
      result_.outcome = build();
    }
    commit(as_stored);
    return std::move(result_);
  }

 private:
  // Only the postmaster may replace one that is damaged or newer: while a site is being upgraded, its hosts'
  // timers would otherwise take turns.
  void load_current() {
    last_ = {read_members(store_, *live_), live_->built_at};
    try {
      current_ = read_model(store_, live_->id);
    } catch (const OutdatedModel&) {
      // Too little of its mail was left to rebuild it.
    } catch (const UnusableModel&) {
      if (options_.unattended) throw;
    }
  }

  void select() {
    selection_ = select_messages(one_label_each(labels_));
    expired_ = take_expired(selection_, last_, options_.learning, now_);
  }

  bool is_current() const {
    return current_ && live_->recipe == recipe_ && current_->info().unicode >= unicode_version() &&
           Members(selection_.chosen) == last_.members;
  }

  void accept_all() {
    for (Entry& entry : labels_) {
      if (entry.is_set_aside()) entry.review = Review::accepted;
    }
  }

  // Each objection of the guard takes new labels out, so this ends.
  Outcome build() {
    while (true) {
      select();
      result_.model = nullptr;
      result_.findings = {};
      if (options_.unattended && is_current()) return Outcome::nothing_new;
      // Otherwise Model::train says what is missing.
      if ((options_.unattended || result_.harm_averted) && !is_enough_to_train(selection_.chosen))
        return Outcome::too_little_mail;
      const StoreCorpus corpus(store_, selection_.chosen);
      result_.model = Model::train(corpus, options_.training);
      if (live_ == nullptr) return Outcome::published;
      if (live_->id == result_.model->info().id) return Outcome::unchanged;
      result_.findings = guard({corpus, options_.training, Knowledge::of(result_.model, options_.prior),
                                Knowledge::of(current_, options_.prior), last_.members,
                                live_->recipe == recipe_, options_.threshold});
      if (!result_.findings.objection || is_guard_overruled() || !refuse_new_labels())
        return Outcome::published;
    }
  }

  // By --force, or because the postmaster has accepted nearly all that it objects to.
  bool is_guard_overruled() const {
    const std::vector<Entry>& suspects = result_.findings.suspects;
    const auto accepted = static_cast<size_t>(std::ranges::count(suspects, Review::accepted, &Entry::review));
    return options_.force || (suspects.size() - accepted) * kBystanderRatio < accepted;
  }

  // Those of the users behind the objection or, if that was tried, everybody's. False if there are none.
  bool refuse_new_labels() {
    std::map<std::string_view, size_t> suspects;
    size_t most = 0;
    for (const Entry& entry : result_.findings.suspects) {
      if (entry.review != Review::accepted) most = std::max(most, ++suspects[entry.user]);
    }
    const size_t refused_before = result_.refused.size();
    for (Entry& entry : labels_) {
      if (entry.review != Review::none || last_.members.has(entry)) continue;
      if (refused_before == 0 && suspects[entry.user] * kBystanderRatio < most) continue;
      entry.review = Review::refused;
      result_.refused.push_back(entry);
    }
    if (refused_before == 0 && !result_.refused.empty()) result_.harm_averted = result_.findings.objection;
    return result_.refused.size() > refused_before;
  }

  void commit(const std::vector<Entry>& as_stored) {
    Transaction transaction(store_, Access::exclusive);
    for (size_t index = 0; index < labels_.size(); ++index) {
      if (labels_[index].review == as_stored[index].review) continue;
      write_review(store_, as_stored[index], labels_[index].review);
      result_.set_more_aside = result_.set_more_aside || labels_[index].is_set_aside();
    }
    trim_corrections(store_);
    if (result_.model)
      publish(store_, *result_.model, recipe_, Members(selection_.chosen), options_.learning.keep_models,
              now_);
    if (result_.outcome != Outcome::too_little_mail) {
      expire(store_, expired_);
      result_.expired = expired_.size();
    }
    // With a model in force, too little mail means that training has stopped.
    if (result_.outcome != Outcome::too_little_mail || live_ == nullptr)
      note_training(store_, now_, options_.unattended);
    transaction.commit();
    if (result_.model) result_.over_share = std::move(selection_.over_share);
  }

  Database& store_;
  const RetrainingOptions& options_;
  const Timestamp now_;
  const std::string recipe_;
  const Generations generations_ = read_generations(store_);
  const Generation* const live_ = generations_.live();
  LastModel last_;
  std::shared_ptr<const Model> current_;
  std::vector<Entry> labels_;
  Selection selection_;
  std::vector<Entry> expired_;
  Retraining result_;
};

}  // namespace

Retraining retrain(Database& store, const RetrainingOptions& options, Timestamp now) {
  return Retrainer(store, options, now).run();
}

}  // namespace nbmilter
