#include "core/judge/judge.h"

#include <cmath>
#include <stdexcept>

#include "core/judge/gtube.h"
#include "core/judge/sender_rules.h"

namespace nbmilter {
namespace {

constexpr std::string_view kGtubeModel = "gtube";

using Weigh = Shares (Classifier::*)(const Message&) const;

// Has shares, but no score yet.
Judgement weighed(const Message& message, const Knowledge& knowledge, Weigh weigh) {
  Judgement judgement;
  judgement.limits = message.limits;
  if (has_gtube(message)) {
    judgement.shares = {{"GTUBE test string", kGtubeLogOdds}};
    judgement.model = kGtubeModel;
    judgement.may_reject = true;
  } else if (knowledge.classifier) {
    judgement.shares = (*knowledge.classifier.*weigh)(message);
    judgement.shares.insert(judgement.shares.begin(), {"prior", logit(knowledge.prior)});
    judgement.model = knowledge.model.id;
    judgement.may_reject = knowledge.model.may_reject();
  }
  return judgement;
}

Judgement scored(Judgement judgement) {
  if (judgement.shares.empty()) return judgement;
  judgement.score.emplace(sum_of(judgement.shares));
  if (!std::isfinite(judgement.score->log_odds)) throw std::runtime_error("the score is not a finite number");
  return judgement;
}

}  // namespace

Knowledge Knowledge::of(const std::shared_ptr<const Model>& model, double prior) {
  if (!model) return {{}, nullptr, prior};
  return {model->info(), {model, &model->classifier()}, prior, model->habits()};
}

Judgement judge(const Message& message, std::span<const std::string> recipients, const Knowledge& knowledge) {
  Judgement judgement = weighed(message, knowledge, &Classifier::weigh);
  if (judgement.model != kGtubeModel) apply_sender_rules(message, recipients, knowledge, judgement);
  return scored(std::move(judgement));
}

Judgement judge(const Message& message, const Knowledge& knowledge) {
  return judge(message, {}, knowledge);
}

Judgement judge_outgoing(const Message& message, const Knowledge& knowledge) {
  return scored(weighed(message, knowledge, &Classifier::weigh_text));
}

Explanation explain(const Message& message, const Knowledge& knowledge, const Judgement& judgement) {
  const bool is_by_model = knowledge.classifier && judgement.model == knowledge.model.id;
  return is_by_model ? knowledge.classifier->explain(message) : Explanation();
}

}  // namespace nbmilter
