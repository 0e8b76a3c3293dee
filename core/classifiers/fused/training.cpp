#include <algorithm>
#include <optional>

#include "core/classifiers/fused/calibration.h"
#include "core/classifiers/fused/even_arrivals.h"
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
constexpr Opinions kUsualText = {1, 0, 0, 0, 0.1, 0, 0, 0};
// The wary reading is a second chance to flag a ham, so it must be that much surer.
constexpr double kWaryMargin = 0.8;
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

double unit_for(const std::vector<float>& values) {
  float largest = 1e-6F;
  for (const float value : values) largest = std::max(largest, std::abs(value));
  return double{largest} / INT16_MAX;
}

void write_channel(ByteWriter& writer, std::vector<Bucket> table, const Figures& figures) {
  const auto& [weights, squares, ratios] = figures;
  const Units units{unit_for(weights), unit_for(squares), unit_for(ratios)};
  for (size_t slot = 0; slot < weights.size(); ++slot) {
    Bucket& bucket = table[slot / kBucketSlots];
    bucket.weights[slot % kBucketSlots] = static_cast<int16_t>(std::lrint(weights[slot] / units.weight));
    bucket.squares[slot % kBucketSlots] = static_cast<uint16_t>(std::lrint(squares[slot] / units.square));
    bucket.ratios[slot % kBucketSlots] = static_cast<int16_t>(std::lrint(ratios[slot] / units.ratio));
  }
  writer.put(units);
  writer.put_array<Bucket>(table);
}

struct Learned {
  std::array<std::optional<SideCounts>, kSides> counts;
  Models models;
  std::vector<Trial> trials;
};

// Each side is learned once without each fold, which gives the trials, and once from all the mail.
Learned learn(const Tables& tables, const std::array<std::vector<Row>, kSides>& rows) {
  Learned learned;
  for (const Row& row : rows[kText]) learned.trials.push_back({{}, row.label});
  parallel_for(kSides,
               [&](size_t side) { learned.counts[side].emplace(kAllSides[side], tables, rows[side]); });
  const std::vector<size_t> folds = assign_folds(rows[kText]);
  parallel_for((kFolds + 1) * kSides, [&](size_t task) {
    const Side side = kAllSides[task % kSides];
    const size_t left_out = kFolds - task / kSides;
    SideCounts counts = *learned.counts[side];
    std::vector<const Row*> kept;
    for (size_t index = 0; index < folds.size(); ++index) {
      if (folds[index] == left_out) {
        counts.remove(side, rows[side][index]);
      } else {
        kept.push_back(&rows[side][index]);
      }
    }
    SideModel model(side, counts, kept);
    for (size_t index = 0; index < folds.size(); ++index) {
      if (folds[index] == left_out) model.judge(rows[side][index], learned.trials[index].opinions);
    }
    if (left_out == kFolds) learned.models[side] = std::move(model);
  });
  return learned;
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

Readings readings_from(const Blend& whole, const Blend& wary, const Blend& text, const Models& models) {
  Readings readings{with_biases(whole, models), with_biases(wary, models), with_biases(text, models)};
  // Each side has its own model's bias, and half of the calibration's.
  readings.passage_bias =
      (readings.wary.bias + leaning_of(wary, models, kPassage) - leaning_of(wary, models, kBareHeader)) / 2;
  readings.header_bias = readings.wary.bias - readings.passage_bias;
  readings.wary.bias -= kWaryMargin;
  return readings;
}

}  // namespace

Training train(const Corpus& mail, const TrainingSettings& /*settings*/) {
  const EvenArrivals corpus(mail);
  const Marks marks(corpus);
  const Vocabulary vocabulary = choose_vocabulary(corpus, marks);
  const auto [counts, models, trials] = learn(vocabulary.tables, make_rows(corpus, marks, vocabulary));
  const Blend whole = calibrate(trials, kUsualWhole);
  const auto mistakes = std::ranges::count_if(trials, [&](const Trial& trial) {
    return (log_odds(whole, trial.opinions) > 0) != (trial.label == Label::spam);
  });

  ByteWriter writer;
  writer.put(readings_from(whole, no_steeper_than(kSteepestWary, calibrate(trials, kUsualWary)),
                           calibrate(trials, kUsualText), models));
  writer.put_array<Leaning>(word_leanings(corpus, vocabulary));
  for (const Side side : {kText, kSender}) {
    for (const size_t channel : channels_of(side)) {
      if (has_clues(channel)) writer.put_array<Counts>(counts[side]->counts[channel]);
    }
  }
  for (const Side side : kAllSides) {
    for (const size_t channel : channels_of(side))
      write_channel(writer, vocabulary.tables[channel], models[side]->figures(channel));
  }
  return {writer.take(), {static_cast<uint32_t>(trials.size()), static_cast<uint32_t>(mistakes)}};
}

}  // namespace nbmilter::fused
