#include "core/judge/judge.h"

#include <cmath>
#include <stdexcept>

#include "core/judge/gtube.h"

namespace nbmilter {

Knowledge Knowledge::of(const std::shared_ptr<const Model>& model, double prior) {
  if (!model) return {{}, nullptr, prior};
  return {model->info(), {model, &model->classifier()}, prior};
}

Judgement judge(const Message& message, const Knowledge& knowledge) {
  Judgement judgement;
  judgement.limits = message.limits;
  if (has_gtube(message)) {
    judgement.shares = {{"GTUBE test string", kGtubeLogOdds}};
    judgement.model = "gtube";
    judgement.may_reject = true;
  } else if (knowledge.classifier) {
    judgement.shares = knowledge.classifier->weigh(message);
    judgement.shares.insert(judgement.shares.begin(), {"prior", logit(knowledge.prior)});
    judgement.model = knowledge.model.id;
    judgement.may_reject = knowledge.model.may_reject();
  } else {
    return judgement;
  }
  judgement.score.emplace(sum_of(judgement.shares));
  if (!std::isfinite(judgement.score->log_odds)) throw std::runtime_error("the score is not a finite number");
  return judgement;
}

Explanation explain(const Message& message, const Knowledge& knowledge, const Judgement& judgement) {
  const bool is_by_model = knowledge.classifier && judgement.model == knowledge.model.id;
  return is_by_model ? knowledge.classifier->explain(message) : Explanation();
}

}  // namespace nbmilter
