#include "core/learning/retraining.h"

#include <algorithm>

#include "core/store/forgetting.h"

namespace nbmilter {
namespace {

using Outcome = Retraining::Outcome;

class Retrainer {
 public:
  Retrainer(Database& store, const RetrainingOptions& options, Timestamp now)
      : store_(store), options_(options), now_(now), recipe_(recipe_of(options.training)) {}

  Retraining run() {
    store_.verify();
    const std::vector<Entry> messages = list_messages(store_);
    if (live_ != nullptr) {
      trusted_ = read_members(store_, *live_);
      load_current();
    }
    Selection selection = select_messages(messages, options_.learning, now_);
    if (const auto reason = reason_to_rest(selection)) {
      result_.outcome = *reason;
      return std::move(result_);
    }
    result_.over_share = std::move(selection.over_share);
    const StoreCorpus corpus(store_, std::move(selection.chosen));
    result_.model = Model::train(corpus, options_.training);
    const bool unchanged = live_ != nullptr && live_->id == result_.model->info().id;
    if (live_ != nullptr && !unchanged) {
      result_.review = review({corpus, options_.training, *result_.model, current_.get(), trusted_,
                               live_->recipe == recipe_, options_.threshold_evidence});
    }
    if (result_.review.objection && !options_.force) {
      result_.outcome = Outcome::refused;
    } else {
      result_.outcome = unchanged ? Outcome::unchanged : Outcome::published;
      commit(corpus, selection.expired);
    }
    return std::move(result_);
  }

 private:
  // Only the postmaster may replace one that is damaged or newer: while a site is being upgraded, its hosts'
  // timers would otherwise take turns.
  void load_current() {
    try {
      current_ = read_model(store_, live_->id);
    } catch (const OutdatedModel&) {
      // Too little of its mail was left to rebuild it.
    } catch (const UnusableModel&) {
      if (options_.unattended) throw;
    }
  }

  std::optional<Outcome> reason_to_rest(const Selection& selection) const {
    if (!options_.unattended) return std::nullopt;
    if (generations_.on_hold()) return Outcome::on_hold;
    if (!is_enough_to_train(selection.chosen)) return Outcome::too_little_mail;
    const bool is_current = live_ != nullptr && live_->recipe == recipe_ && current_ &&
                            current_->info().unicode >= unicode_version() && selection.expired.empty() &&
                            Members(selection.chosen) == trusted_;
    return is_current ? std::optional(Outcome::nothing_new) : std::nullopt;
  }

  void commit(const StoreCorpus& corpus, std::span<const Entry> expired) {
    Transaction transaction(store_, Access::exclusive);
    publish(store_, *result_.model, recipe_, Members(corpus.entries()), options_.learning.keep_models, now_);
    expire(store_, expired);
    transaction.commit();
    result_.expired = expired.size();
  }

  Database& store_;
  const RetrainingOptions& options_;
  const Timestamp now_;
  const std::string recipe_;
  const Generations generations_ = read_generations(store_);
  const Generation* const live_ = generations_.live();
  Members trusted_;
  std::shared_ptr<const Model> current_;
  Retraining result_;
};

}  // namespace

Retraining retrain(Database& store, const RetrainingOptions& options, Timestamp now) {
  return Retrainer(store, options, now).run();
}

}  // namespace nbmilter
