#include <array>

#include "core/evaluation/reports.h"
#include "core/text/json.h"

namespace nbmilter {
namespace {

Json with_counts(Json object, const Confusion& counts) {
  object.update({{"ham_passed", counts.ham_passed},
                 {"ham_flagged", counts.ham_flagged},
                 {"spam_caught", counts.spam_caught},
                 {"spam_missed", counts.spam_missed},
                 {"share_flagged", counts.share_flagged()},
                 {"precision", counts.precision()},
                 {"recall", counts.recall()},
                 {"accuracy", counts.accuracy()}});
  return object;
}

Json json_of(const std::optional<Recommendation>& recommended) {
  if (!recommended) return nullptr;
  return with_counts({{"value", recommended->threshold}, {"ham_loss_bound", recommended->ham_loss_bound}},
                     recommended->confusion);
}

Json json_of(const Advice& advice, size_t tested_ham) {
  return {{"max_ham_loss", advice.max_ham_loss}, {"confidence", kConfidence},
          {"ham_needed", advice.ham_needed},     {"enough_ham", tested_ham >= advice.ham_needed},
          {"threshold", json_of(advice.tag)},    {"reject_threshold", json_of(advice.reject)}};
}

Json json_of(const Evaluation& evaluation, const Result& result) {
  constexpr std::array kDivisions = {"by_date", "folds", "as_given"};
  const Experiment& experiment = evaluation.experiment;
  Json object = with_counts({{"classifier", result.classifier},
                             {"split", kDivisions.at(static_cast<size_t>(experiment.division))},
                             {"prior", experiment.prior},
                             {"threshold", experiment.threshold},
                             {"trained_ham", evaluation.trained_ham},
                             {"trained_spam", evaluation.trained_spam},
                             {"tested_ham", result.confusion.ham()},
                             {"tested_spam", result.confusion.spam()},
                             {"duplicates", evaluation.mail.duplicates()},
                             {"contradictions", evaluation.mail.contradictions()}},
                            result.confusion);
  object["ranking_error"] = ranking_error(result.curve);
  object["caught_at_0.1%"] = recall_at(result.curve, 0.001);
  object["caught_at_1%"] = recall_at(result.curve, 0.01);
  object["different_places"] = evaluation.from_different_places;
  for (const char* rate :
       {"precision", "recall", "accuracy", "ranking_error", "caught_at_0.1%", "caught_at_1%"}) {
    if (evaluation.from_different_places) object[rate] = nullptr;
  }
  for (const char* list : {"folds", "folders", "mistakes"}) object[list] = Json::array();
  for (const Confusion& fold : result.folds) object["folds"].push_back(with_counts(Json::object(), fold));
  for (const auto& [folder, counts] : result.folders) {
    object["folders"].push_back(with_counts({{"folder", folder}}, counts));
  }
  for (const auto& [outcome, from, subject] : result.mistakes) {
    object["mistakes"].push_back({{"source", evaluation.sample_of(outcome).source},
                                  {"label", name_of(outcome.label)},
                                  {"score", outcome.score.log_odds},
                                  {"from", from},
                                  {"subject", subject}});
  }
  if (result.advice) object["advice"] = json_of(*result.advice, result.confusion.ham());
  return object;
}

}  // namespace

std::string json_report(const Evaluation& evaluation) {
  std::string lines;
  for (const Result& result : evaluation.results) lines += json_line(json_of(evaluation, result));
  return lines;
}

}  // namespace nbmilter
