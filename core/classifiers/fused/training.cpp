#include <algorithm>
#include <optional>

#include "core/classifiers/fused/calibration.h"
#include "core/classifiers/fused/layout.h"
#include "core/classifiers/fused/side_model.h"
#include "core/codec/bytes.h"
#include "core/os/parallel.h"

namespace nbmilter::fused {
namespace {

constexpr size_t kFolds = 4;
// Calibration alone must not get a message tagged on which the opinions are undecided.
constexpr double kMostBias = 2;

// The linear models of text, sender, passage and bare header; then their naive Bayes.
constexpr Opinions kUsualWhole = {1, 0.8, 0, 0.3, 0.1, 0.03, 0, 0.02};
constexpr Opinions kUsualWary = {0, 0, 1, 1, 0, 0, 0.1, 0.04};
// The wary reading is a second chance to flag a ham, so it must be that much surer.
constexpr double kWaryMargin = 0.7;
// Held-out mail with no hard cases would make it bolder than later mail bears out.
constexpr double kSteepestWary = 3.2;

using Models = std::array<std::optional<SideModel>, kSides>;

// Folds are spans of time within each class. Random ones would put the copies of one spam run on both
// sides, and the model would then seem surer than it is of the next run.
std::vector<size_t> assign_folds(const std::vector<Row>& rows) {
  const auto spam = static_cast<size_t>(std::ranges::count(rows, Label::spam, &Row::label));
  const std::array<size_t, 2> totals = {rows.size() - spam, spam};
  std::array<size_t, 2> seen{};
  std::vector<size_t> folds;
  folds.reserve(rows.size());
  for (const Row& row : rows) {
    const auto label = static_cast<size_t>(row.label);
    folds.push_back(seen[label]++ * kFolds / totals[label]);
  }
  return folds;
}

double unit_for(const std::vector<Figures>& figures, float Figures::*member) {
  float largest = 1e-6F;
  for (const Figures& each : figures) largest = std::max(largest, std::abs(each.*member));
  return double{largest} / INT16_MAX;
}

void write_channel(ByteWriter& writer, std::vector<Bucket> table, const std::vector<Figures>& figures,
                   const std::vector<Counts>& counts) {
  const Units units{unit_for(figures, &Figures::weight), unit_for(figures, &Figures::square),
                    unit_for(figures, &Figures::ratio)};
  for (size_t slot = 0; slot < figures.size(); ++slot) {
    Bucket& bucket = table[slot / kBucketSlots];
    bucket.weights[slot % kBucketSlots] =
        static_cast<int16_t>(std::lrint(figures[slot].weight / units.weight));
    bucket.squares[slot % kBucketSlots] =
        static_cast<uint16_t>(std::lrint(figures[slot].square / units.square));
    bucket.ratios[slot % kBucketSlots] = static_cast<int16_t>(std::lrint(figures[slot].ratio / units.ratio));
  }
  writer.put(units);
  writer.put_array<Bucket>(table);
  writer.put_array<Counts>(counts);
}

// Each side is learned once without each fold, which gives the trials, and once from all the mail.
std::vector<Trial> learn(const Tables& tables, const std::array<std::vector<Row>, kSides>& rows,
                         Models& models) {
  const std::vector<size_t> folds = assign_folds(rows[kText]);
  std::vector<Trial> trials(folds.size());
  parallel_for((kFolds + 1) * kSides, [&](size_t task) {
    const auto side = static_cast<Side>(task % kSides);
    const size_t left_out = kFolds - task / kSides;
    std::vector<const Row*> learned;
    for (size_t index = 0; index < folds.size(); ++index) {
      if (folds[index] != left_out) learned.push_back(&rows[side][index]);
    }
    SideModel model(side, tables, learned);
    for (size_t index = 0; index < folds.size(); ++index) {
      if (folds[index] == left_out) model.judge(rows[side][index], trials[index].opinions);
    }
    if (left_out == kFolds) models[side] = std::move(model);
  });
  for (size_t index = 0; index < folds.size(); ++index) trials[index].label = rows[kText][index].label;
  return trials;
}

double leaning_of(const Blend& blend, const Models& models, Side side) {
  return blend.factors[linear_opinion(side)] * models[side]->bias();
}

// The tables have no place for the linear models' own biases, so they go into the blend's.
Blend with_biases(Blend blend, const Models& models) {
  double leaning = 0;
  for (const Side side : kAllSides) leaning += leaning_of(blend, models, side);
  // With little spam the linear models lean to ham, and calibration is free to undo that.
  blend.bias = std::min(blend.bias, kMostBias - std::min(leaning, 0.0)) + leaning;
  return blend;
}

Blend no_steeper_than(double slope, Blend wary) {
  const double mean =
      (wary.factors[linear_opinion(kPassage)] + wary.factors[linear_opinion(kBareHeader)]) / 2;
  const double scale = std::min(1.0, slope / mean);
  for (double& factor : wary.factors) factor *= scale;
  wary.bias *= scale;
  return wary;
}

Readings readings_from(const Blend& whole, const Blend& wary, const Models& models) {
  Readings readings{with_biases(whole, models), with_biases(wary, models)};
  // Each side has its own model's bias, and half of the calibration's.
  readings.passage_bias =
      (readings.wary.bias + leaning_of(wary, models, kPassage) - leaning_of(wary, models, kBareHeader)) / 2;
  readings.header_bias = readings.wary.bias - readings.passage_bias;
  readings.wary.bias -= kWaryMargin;
  return readings;
}

}  // namespace

Training train(const Corpus& corpus, const TrainingSettings& /*settings*/) {
  const Marks marks(corpus);
  const Vocabulary vocabulary = choose_vocabulary(corpus, marks);
  Models models;
  const std::vector<Trial> trials = learn(vocabulary.tables, make_rows(corpus, marks, vocabulary), models);
  const Blend whole = calibrate(trials, kUsualWhole);
  const auto mistakes = std::ranges::count_if(trials, [&](const Trial& trial) {
    return (log_odds(whole, trial.opinions) > 0) != (trial.label == Label::spam);
  });

  ByteWriter writer;
  writer.put(readings_from(whole, no_steeper_than(kSteepestWary, calibrate(trials, kUsualWary)), models));
  writer.put_array<Leaning>(word_leanings(corpus, vocabulary));
  for (const Side side : kAllSides) {
    for (const size_t channel : channels_of(side)) {
      write_channel(writer, vocabulary.tables[channel], models[side]->figures(channel),
                    models[side]->counts(channel));
    }
  }
  return {writer.take(), {static_cast<uint32_t>(trials.size()), static_cast<uint32_t>(mistakes)}};
}

}  // namespace nbmilter::fused
