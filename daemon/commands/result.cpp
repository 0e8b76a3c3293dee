#include "daemon/commands/result.h"

#include <fmt/format.h>

#include "core/text/escape.h"
#include "daemon/console/output.h"
#include "daemon/site/site_store.h"

namespace nbmilter {

std::string_view verdict_of(const Judgement& judgement, const Settings& settings) {
  if (!judgement.score) return "untrained";
  return name_of(judgement.is_spam(settings.threshold) ? Label::spam : Label::ham);
}

std::string json_result_line(std::string_view source, const Judgement& judgement, const Settings& settings) {
  const std::optional<Score>& score = judgement.score;
  const std::string scores = score ? fmt::format(R"("score":{},"probability":{},"model":"{}")",
                                                 score->log_odds, score->probability, judgement.model)
                                   : R"("score":null,"probability":null,"model":null)";
  return fmt::format(R"({{"source":{},"verdict":"{}",{},"limits":"{}"}}{})", json_string(source),
                     verdict_of(judgement, settings), scores, judgement.limits.names(), '\n');
}

Json json_result(std::string_view source, const Judgement& judgement, const Settings& settings) {
  return Json::parse(json_result_line(source, judgement, settings));
}

std::vector<std::string> as_recipients(const std::string& user) {
  return user.empty() ? std::vector<std::string>() : std::vector{user_name(user)};
}

Knowledge live_knowledge(const Settings& settings) {
  const auto model = load_or_rebuild_live_model(settings);
  if (!model) {
    complain("there is no model yet; make one with `nbmilter train --ham PATH --spam PATH`");
  } else if (model->info().classifier != settings.training.classifier) {
    complain(fmt::format("the config names classifier {} but model {} is {}; retrain with `nbmilter train`",
                         settings.training.classifier, model->info().id, model->info().classifier));
  }
  Knowledge knowledge = settings.applied_to(Knowledge::of(model));
  knowledge.recent = load_recent(settings);
  return knowledge;
}

}  // namespace nbmilter
