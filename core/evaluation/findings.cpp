#include "core/evaluation/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/classifiers/origins.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kCellBytes = 80;

std::string shortened(const std::string& text) {
  return text.size() <= kCellBytes ? text : std::string(utf8_prefix(text, kCellBytes)) + "…";
}

// To two significant digits, rounded up so that it stays a bound.
std::string bound_percent(double share) {
  const int decimals = std::max(0, 1 - static_cast<int>(std::floor(std::log10(100 * share))));
  const double scale = 100 * std::pow(10, decimals);
  return percent(std::ceil(share * scale) / scale, decimals);
}

std::string setting_lines(std::string_view name, std::string_view verb, const Recommendation& recommended) {
  const Confusion& tested = recommended.confusion;
  return fmt::format("# {} at most {} of ham. In the test: {} of {} ham, {} of {} spam.\n{}: {}\n", verb,
                     bound_percent(recommended.ham_loss_bound), tested.ham_flagged, tested.ham(),
                     tested.spam_caught, tested.spam(), name, recommended.threshold);
}

std::string describe_division(const Evaluation& evaluation) {
  const Confusion& all = evaluation.results.front().confusion;
  const std::string tested = fmt::format("{} ham and {} spam", all.ham(), all.spam());
  const std::string trained =
      fmt::format("{} ham and {} spam", evaluation.trained_ham, evaluation.trained_spam);
  switch (evaluation.experiment.division) {
    case Experiment::Division::by_date:
      return fmt::format("Trained on the older {} and tested on the newer {}.", trained, tested);
    case Experiment::Division::folds:
      return fmt::format("Tested on {} in {} folds, each judged by a model of the others.", tested,
                         evaluation.experiment.folds);
    case Experiment::Division::as_given:
      break;
  }
  return fmt::format("Trained on {} and tested on {}.", trained, tested);
}

std::string ham_flagged(const Confusion& counts) {
  return fmt::format("{} ({})", counts.ham_flagged, percent(counts.ham_loss()));
}

std::string spam_missed(const Confusion& counts) {
  return fmt::format("{} ({})", counts.spam_missed, percent(1 - counts.recall()));
}

}  // namespace

std::string percent(double share, int decimals) {
  return std::isnan(share) ? "-" : fmt::format("{:.{}f}%", 100 * share, decimals);
}

std::vector<std::string> summarize(const Evaluation& evaluation) {
  const Result& result = evaluation.results.front();
  const Confusion& counts = result.confusion;
  return {
      fmt::format("Of {} wanted messages that it had not seen, {} flagged {} as spam.", counts.ham(),
                  evaluation.results.size() > 1 ? "the " + result.classifier + " classifier" : "the filter",
                  ham_flagged(counts)),
      fmt::format("Of {} spam messages, it let {} through.", counts.spam(), spam_missed(counts))};
}

std::vector<std::string> describe_method(const Evaluation& evaluation) {
  const Experiment& experiment = evaluation.experiment;
  const LabelledMail& mail = evaluation.mail;
  std::vector<std::string> sentences = {describe_division(evaluation)};
  const auto undated = std::ranges::count(mail.samples(), std::optional<int64_t>(), &Sample::date);
  if (experiment.division == Experiment::Division::by_date && undated > 0) {
    sentences.push_back(fmt::format("Messages with no readable Date, divided at random: {}.", undated));
  }
  if (mail.duplicates() > 0) sentences.push_back(fmt::format("Duplicates left out: {}.", mail.duplicates()));
  if (mail.contradictions() > 0) {
    sentences.push_back(
        fmt::format("Left out for being given as both ham and spam: {}.", mail.contradictions()));
  }
  sentences.push_back(
      fmt::format("The threshold is {} and the prior {}.", experiment.threshold, experiment.prior));
  if (evaluation.from_different_places) sentences.emplace_back(kDifferentPlacesNotice);
  return sentences;
}

Table measures_table(const Evaluation& evaluation) {
  Table table{{{"", false}}, {}};
  for (const Result& result : evaluation.results) table.columns.push_back({result.classifier});
  const auto add_row = [&](std::string name, const std::function<std::string(const Result&)>& cell) {
    table.rows.push_back({std::move(name)});
    for (const Result& result : evaluation.results)
      table.rows.back().push_back(evaluation.from_different_places ? "-" : cell(result));
  };
  add_row("Ham flagged", [](const Result& result) { return ham_flagged(result.confusion); });
  add_row("Spam missed", [](const Result& result) { return spam_missed(result.confusion); });
  add_row("Precision", [](const Result& result) { return percent(result.confusion.precision()); });
  add_row("Recall", [](const Result& result) { return percent(result.confusion.recall()); });
  add_row("Accuracy", [](const Result& result) { return percent(result.confusion.accuracy()); });
  for (size_t fold = 0; fold < evaluation.results.front().folds.size(); ++fold) {
    add_row(fmt::format("Accuracy in fold {}", fold + 1),
            [fold](const Result& result) { return percent(result.folds[fold].accuracy()); });
  }
  add_row("Ranking error (1 - AUC)",
          [](const Result& result) { return percent(ranking_error(result.curve), 4); });
  for (const double ham_loss : {0.001, 0.01}) {
    add_row(fmt::format("Spam caught at {:g}% of ham flagged", 100 * ham_loss),
            [ham_loss](const Result& result) { return percent(recall_at(result.curve, ham_loss)); });
  }
  return table;
}

Table thresholds_table(const Evaluation& evaluation, const Result& result) {
  const double in_use = evaluation.experiment.threshold;
  Table table{{{"Threshold", false}, {"Ham flagged"}, {"Spam missed"}}, {}};
  for (const double threshold : std::set{0.5, 0.8, 0.9, 0.95, 0.99, 0.999, 0.9999, in_use}) {
    const Confusion counts = confusion_at(result.outcomes, threshold);
    table.rows.push_back({fmt::format("{}{}", threshold, threshold == in_use ? " (this test)" : ""),
                          ham_flagged(counts), spam_missed(counts)});
  }
  return table;
}

Table folders_table(const Result& result) {
  Table table{{{"Ham passed"},
               {"Ham flagged"},
               {"Spam caught"},
               {"Spam missed"},
               {"Share flagged"},
               {"Folder", false}},
              {}};
  for (const auto& [folder, counts] : result.folders) {
    table.rows.push_back({std::to_string(counts.ham_passed), std::to_string(counts.ham_flagged),
                          std::to_string(counts.spam_caught), std::to_string(counts.spam_missed),
                          percent(counts.share_flagged()), folder});
  }
  return table;
}

Table mistakes_table(const Evaluation& evaluation, const Result& result) {
  Table table{{{"Mistake", false}, {"Score"}, {"Message", false}, {"From", false}, {"Subject", false}}, {}};
  for (const auto& [outcome, from, subject] : result.mistakes) {
    table.rows.push_back({outcome.label == Label::ham ? "flagged ham" : "missed spam",
                          fmt::format("{:.2f}", outcome.score.log_odds), evaluation.sample_of(outcome).source,
                          shortened(from), shortened(subject)});
  }
  return table;
}

std::string advice_lines(const Advice& advice, size_t tested_ham) {
  const std::string claim = fmt::format("a loss of at most {:g}% with {:g}% confidence",
                                        100 * advice.max_ham_loss, 100 * kConfidence);
  if (advice.tag) {
    return fmt::format("# For {}, on mail like the tested mail:\n", claim) +
           setting_lines("threshold", "Flags", *advice.tag) +
           (advice.reject ? setting_lines("reject_threshold", "Refuses", *advice.reject)
                          : "# Some ham scored too high for any threshold to be safe for refusing mail.\n"
                            "reject_threshold: off\n");
  }
  if (tested_ham >= advice.ham_needed) {
    return fmt::format("# No threshold gives {}: too much ham has probability 1.\n", claim);
  }
  std::string lines = fmt::format(
      "# Too little ham to show {}: {} were tested and it takes {}.\n"
      "# Give more ham; with --folds, all of it is tested.\n",
      claim, tested_ham, advice.ham_needed);
  if (tested_ham > 0) {
    lines += fmt::format("# This much can show --max-ham-loss {}.\n",
                         bound_percent(upper_bound_on_rate(0, tested_ham)));
  }
  return lines;
}

}  // namespace nbmilter
