#include "core/evaluation/plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/evaluation/chart.h"
#include "core/evaluation/findings.h"

namespace nbmilter {
namespace {

constexpr size_t kHistogramBins = 48;
constexpr size_t kMostMarks = 4000;

double decades(double value) {
  return std::log10(value);
}

Axis percent_axis(std::string title, std::initializer_list<double> shares, double (*scale)(double)) {
  Axis axis{std::move(title), {}, scale};
  for (const double share : shares) axis.ticks.push_back({share, fmt::format("{:g}%", 100 * share)});
  if (axis.low() > 0) axis.ticks.front().label.insert(0, "≤");
  if (axis.high() < 1) axis.ticks.back().label.insert(0, "≥");
  return axis;
}

// Naive Bayes gives a few long messages values so far out that the rest would be one dot.
std::pair<double, double> usual_range(std::vector<double> values) {
  std::ranges::sort(values);
  const size_t outliers = values.size() / 50;
  return {values[outliers], values[values.size() - 1 - outliers]};
}

// The score from which mail is flagged. A threshold of 1 is reached where the probability rounds to it.
double cut_of(const Experiment& experiment) {
  return logit(std::min(experiment.threshold, std::nextafter(1.0, 0.0)));
}

// The size of the start that all folders' paths share, up to a slash.
size_t shared_path_size(const Result& result) {
  const std::string& first = result.folders.begin()->first;
  const auto differs = std::ranges::mismatch(first, result.folders.rbegin()->first).in1;
  return std::string_view(first.begin(), differs).rfind('/') + 1;
}

// Folders of mostly ham get the even series, in cool colours, and the others the odd ones. The smaller
// folders of a class share its last.
std::map<std::string_view, size_t> name_folders(const Result& result, Chart& chart) {
  std::map<std::string_view, size_t> series_of;
  for (const Label label : {Label::ham, Label::spam}) {
    std::vector<std::pair<size_t, std::string_view>> folders;
    for (const auto& [folder, counts] : result.folders) {
      const Label mostly = counts.spam() > counts.ham() ? Label::spam : Label::ham;
      if (mostly == label) folders.emplace_back(counts.ham() + counts.spam(), folder);
    }
    std::ranges::sort(folders, std::greater());
    constexpr size_t kLast = Chart::kSeries / 2 - 1;
    for (size_t at = 0; at < folders.size(); ++at) {
      const std::string_view folder = folders[at].second;
      series_of[folder] = 2 * std::min(at, kLast) + static_cast<size_t>(label);
      if (at > kLast) continue;
      const bool is_shared = at == kLast && folders.size() > kLast + 1;
      chart.name(series_of[folder], is_shared ? fmt::format("other {}", name_of(label))
                                              : folder.substr(shared_path_size(result)));
    }
  }
  return series_of;
}

}  // namespace

std::string roc_plot(const Evaluation& evaluation) {
  const Confusion& tested = evaluation.results.front().confusion;
  if (tested.ham() == 0 || tested.spam() == 0) return {};
  Chart chart(percent_axis("Ham flagged (log scale)", {0.0001, 0.001, 0.01, 0.1, 1}, decades),
              percent_axis("Spam caught (log-odds scale)", {0.1, 0.5, 0.9, 0.99, 0.999}, logit));
  for (size_t series = 0; series < evaluation.results.size(); ++series) {
    const Result& result = evaluation.results[series];
    std::vector<Point> points;
    for (const Confusion& cut : result.curve) {
      // A step, since no threshold gives the points between two cuts.
      if (!points.empty()) points.push_back({cut.ham_loss(), points.back().y});
      points.push_back({cut.ham_loss(), cut.recall()});
    }
    chart.line(series, points);
    chart.mark(series, {result.confusion.ham_loss(), result.confusion.recall()}, 6, result.classifier);
    chart.name(series, result.classifier);
  }
  return chart.figure(
      "ROC curve",
      fmt::format("What each threshold would give; up and to the left is better. "
                  "The mark is at threshold {}. One ham is {} of those tested.",
                  evaluation.experiment.threshold, percent(1 / static_cast<double>(tested.ham()), 3)));
}

std::string score_histogram(const Evaluation& evaluation, const Result& result) {
  std::vector<double> scores;
  scores.reserve(result.outcomes.size());
  for (const Outcome& outcome : result.outcomes) scores.push_back(outcome.score.log_odds);
  const auto [low, high] = usual_range(std::move(scores));
  const double cut = cut_of(evaluation.experiment);
  const Axis x = Axis::linear("Score (log-odds of spam)", std::min(low, cut - 1), std::max(high, cut + 1));

  std::map<std::pair<Label, size_t>, double> counts;
  double tallest = 0;
  for (const Outcome& outcome : result.outcomes) {
    const auto bin = static_cast<size_t>(x.position(outcome.score.log_odds) * kHistogramBins);
    tallest = std::max(tallest, ++counts[{outcome.label, std::min(bin, kHistogramBins - 1)}]);
  }
  Axis y{"Messages (log scale)", {{0.5, ""}}, decades};
  for (size_t tick = 1; y.high() < tallest; tick *= 10)
    y.ticks.push_back({static_cast<double>(tick), std::to_string(tick)});

  Chart chart(x, y);
  const auto edge = [&x](size_t bin) {
    return std::lerp(x.low(), x.high(), static_cast<double>(bin) / kHistogramBins);
  };
  for (const Label label : {Label::ham, Label::spam}) {
    std::vector<Point> outline = {{x.low(), 0}};
    for (size_t bin = 0; bin < kHistogramBins; ++bin) {
      const double count = counts[{label, bin}];
      outline.insert(outline.end(), {{edge(bin), count}, {edge(bin + 1), count}});
    }
    outline.push_back({x.high(), 0});
    chart.area(static_cast<size_t>(label), outline);
    chart.name(static_cast<size_t>(label), name_of(label));
  }
  chart.guide(std::array{Point{cut, y.low()}, Point{cut, y.high()}});
  return chart.figure(
      "Scores", "Mail to the right of the dashed line is flagged. The outer bars hold all beyond them.");
}

std::string calibration_plot(const Evaluation& evaluation, const Result& result) {
  const std::vector<CalibrationBin> bins = calibration(result.outcomes, evaluation.experiment.prior);
  if (bins.empty()) return {};
  const auto shares = {0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999};
  Chart chart(percent_axis("Probability given", shares, logit),
              percent_axis("Share that was spam", shares, logit));
  chart.guide(std::array{Point{0, 0}, Point{1, 1}});
  for (const CalibrationBin& bin : bins) {
    chart.mark(0, {bin.predicted, bin.observed}, 3 + 2 * decades(static_cast<double>(bin.messages)),
               fmt::format("{} messages: {} given, {} spam", bin.messages, percent(bin.predicted),
                           percent(bin.observed)));
  }
  return chart.figure(
      "Calibration",
      "On the dashed line, a probability means what it says; a flatter slope is overconfidence. "
      "Larger marks hold more mail. The classes are weighted to the prior.");
}

std::string likelihood_scatter(const Evaluation& evaluation, const Result& result) {
  if (!result.outcomes.front().likelihoods) return {};
  const double prior = evaluation.experiment.prior;
  std::vector<std::pair<Point, std::string_view>> marks;
  std::vector<double> values;
  const size_t stride = (result.outcomes.size() + kMostMarks - 1) / kMostMarks;
  for (size_t at = 0; at < result.outcomes.size(); at += stride) {
    const Outcome& outcome = result.outcomes[at];
    const Point point{outcome.likelihoods->ham + std::log(1 - prior),
                      outcome.likelihoods->spam + std::log(prior)};
    marks.emplace_back(point, evaluation.sample_of(outcome).folder);
    values.insert(values.end(), {point.x, point.y});
  }
  const double high = std::ranges::max(values);
  const double low = usual_range(std::move(values)).first;
  const Axis x = Axis::linear("log P(ham)", low, high);
  Chart chart(x, Axis::linear("log P(spam)", low, high));

  std::erase_if(marks, [&x](const auto& mark) { return std::min(mark.first.x, mark.first.y) < x.low(); });
  const auto series_of = name_folders(result, chart);
  for (const auto& [point, folder] : marks) chart.mark(series_of.at(folder), point, 2);
  const double cut = cut_of(evaluation.experiment);
  if (std::abs(cut) < x.high() - x.low()) {
    const double left = x.low() - std::min(cut, 0.0);
    const double right = x.high() - std::max(cut, 0.0);
    chart.guide(std::array{Point{left, left + cut}, Point{right, right + cut}});
  }
  return chart.figure("Likelihoods",
                      fmt::format("Each mark is a message, with the prior counted in; {} of {} are shown. "
                                  "Mail above the dashed decision line is flagged.",
                                  marks.size(), result.outcomes.size()));
}

}  // namespace nbmilter
