#include "core/evaluation/evaluation.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/classifiers/origins.h"
#include "core/judge/judge.h"
#include "core/mail/address.h"
#include "core/os/parallel.h"

namespace nbmilter {
namespace {

std::vector<Split> divide(std::span<const Sample> samples, const Experiment& experiment) {
  if (experiment.division == Experiment::Division::folds) return split_into_folds(samples, experiment.folds);
  if (experiment.division == Experiment::Division::as_given) return {split_as_given(samples)};
  return {split_by_date(samples)};
}

void require_enough_mail(const LabelledMail& mail, const Split& split) {
  const size_t spam = CorpusSubset(mail, split.train).count(Label::spam);
  const size_t ham = split.train.size() - spam;
  if (std::min(ham, spam) < kMinMessagesToTrain) {
    throw Failure(
        EX_DATAERR,
        fmt::format("too little mail: of {} distinct ham and {} distinct spam, {} and {} are left to "
                    "train on, and a model takes {} of each",
                    mail.count(Label::ham), mail.count(Label::spam), ham, spam, kMinMessagesToTrain));
  }
  if (split.test.empty()) {
    throw Failure(EX_DATAERR, "no mail is left to test on, once copies of the training mail are set aside");
  }
}

std::vector<Outcome> train_and_test(const LabelledMail& mail, const Split& split,
                                    const TrainingSettings& training, double prior) {
  const Knowledge knowledge = Knowledge::of(Model::train(CorpusSubset(mail, split.train), training), prior);
  std::vector<Outcome> outcomes(split.test.size(), {0, Label::ham, Score(0), std::nullopt});
  parallel_for(outcomes.size(), [&](size_t at) {
    const size_t sample = split.test[at];
    const Record record = mail.record(sample);
    const Message message = read_message(record);
    outcomes[at] = {sample, mail.label(sample), judge(message, knowledge).score.value(),
                    knowledge.classifier->likelihoods(message)};
  });
  return outcomes;
}

std::vector<Mistake> worst_mistakes(const LabelledMail& mail, std::vector<Outcome> outcomes,
                                    const Experiment& experiment) {
  std::erase_if(outcomes, [&](const Outcome& outcome) {
    return outcome.score.reaches(experiment.threshold) == (outcome.label == Label::spam);
  });
  std::ranges::stable_sort(outcomes, {}, [](const Outcome& outcome) {
    return std::pair(outcome.label,
                     outcome.label == Label::ham ? -outcome.score.log_odds : outcome.score.log_odds);
  });
  std::vector<Mistake> mistakes;
  std::map<Label, size_t> listed;
  for (const Outcome& outcome : outcomes) {
    if (++listed[outcome.label] > experiment.mistakes) continue;
    const Record record = mail.record(outcome.sample);
    mistakes.push_back({outcome, mail_address(record.excerpt.field("from")), read_message(record).subject});
  }
  return mistakes;
}

void measure(const LabelledMail& mail, const Experiment& experiment, Result& result) {
  result.confusion = confusion_at(result.outcomes, experiment.threshold);
  for (const Outcome& outcome : result.outcomes) {
    result.folders[mail.samples()[outcome.sample].folder].add(outcome, experiment.threshold);
  }
  result.curve = roc_curve(result.outcomes);
  result.mistakes = worst_mistakes(mail, result.outcomes, experiment);
  if (experiment.max_ham_loss) result.advice = advise(result.outcomes, *experiment.max_ham_loss);
}

}  // namespace

Evaluation evaluate(const LabelledMail& mail, const Experiment& experiment,
                    const std::function<void(const std::string& activity)>& show_progress) {
  const std::vector<Split> splits = divide(mail.samples(), experiment);
  for (const Split& split : splits) require_enough_mail(mail, split);
  const CorpusSubset trained(mail, splits.front().train);
  Evaluation evaluation{experiment, mail, trained.count(Label::ham), trained.count(Label::spam), {}};
  // A part of the mail may be too small to tell by, so the tested part counts only if the user chose it.
  evaluation.from_different_places = experiment.division == Experiment::Division::as_given
                                         ? come_from_different_places(CorpusSubset(mail, splits.front().test))
                                         : come_from_different_places(mail);

  TrainingSettings training = experiment.training;
  for (const std::string& classifier : experiment.classifiers) {
    Result& result = evaluation.results.emplace_back();
    result.classifier = training.classifier = classifier;
    for (const Split& split : splits) {
      show_progress(fmt::format("training and testing {}, round {} of {}", classifier,
                                result.folds.size() + 1, splits.size()));
      const std::vector<Outcome> outcomes = train_and_test(mail, split, training, experiment.prior);
      if (splits.size() > 1) result.folds.push_back(confusion_at(outcomes, experiment.threshold));
      result.outcomes.insert(result.outcomes.end(), outcomes.begin(), outcomes.end());
    }
    measure(mail, experiment, result);
    if (evaluation.from_different_places) result.advice.reset();
  }
  return evaluation;
}

}  // namespace nbmilter
