#include "daemon/commands/result.h"

#include <fmt/core.h>

#include "core/text/escape.h"
#include "daemon/commands/output.h"
#include "daemon/milter/gtube.h"

namespace nbmilter {

MessageResult::MessageResult(const Excerpt& excerpt, const Model* model, const Settings& settings) {
  if (has_gtube(excerpt)) {
    score.emplace(kGtubeLogOdds, kDefaultPrior);
    model_id = "gtube";
  } else if (model != nullptr) {
    const Evidence evidence = model->classifier().weigh(excerpt);
    score.emplace(evidence.log_odds, settings.prior);
    model_id = model->info().id;
    limits = evidence.limits;
  }
  if (score) verdict = name_of(score->reaches(settings.threshold) ? Label::spam : Label::ham);
}

std::string MessageResult::json_members(std::string_view source) const {
  const std::string figures = score ? fmt::format(R"("score":{},"probability":{},"model":"{}")",
                                                  score->log_odds, score->probability, model_id)
                                    : R"("score":null,"probability":null,"model":null)";
  return fmt::format(R"("source":{},"verdict":"{}",{},"limits":"{}")", json_string(source), verdict, figures,
                     limits.names());
}

void remark_on_model(const Model* model, const Settings& settings) {
  if (model == nullptr) {
    complain("there is no model yet; make one with `nbmilter train --ham PATH --spam PATH`");
  } else if (model->info().classifier != settings.training.classifier) {
    complain(fmt::format("the config names classifier {} but model {} is {}; retrain with `nbmilter train`",
                         settings.training.classifier, model->info().id, model->info().classifier));
  }
}

}  // namespace nbmilter
