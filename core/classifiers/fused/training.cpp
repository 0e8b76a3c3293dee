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

void write_channel(ByteWriter& writer, std::vector<Bucket>& table, const std::vector<Figures>& figures,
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

}  // namespace

Training train(const Corpus& corpus, const TrainingSettings& /*settings*/) {
  Tables tables = choose_vocabulary(corpus);
  const std::vector<Row> rows = make_rows(corpus, tables);
  const std::vector<size_t> folds = assign_folds(rows);

  // Each side is learned once without each fold, and once from all the mail.
  std::vector<Trial> trials(rows.size());
  std::array<std::optional<SideModel>, kSides> final_models;
  parallel_for((kFolds + 1) * kSides, [&](size_t task) {
    const auto side = static_cast<Side>(task % kSides);
    const size_t left_out = kFolds - task / kSides;
    std::vector<const Row*> learned;
    for (size_t index = 0; index < rows.size(); ++index) {
      if (folds[index] != left_out) learned.push_back(&rows[index]);
    }
    SideModel model(side, tables, learned);
    for (size_t index = 0; index < rows.size(); ++index) {
      if (folds[index] == left_out) model.judge(rows[index], trials[index].opinions);
    }
    if (left_out == kFolds) final_models[side] = std::move(model);
  });
  for (size_t index = 0; index < rows.size(); ++index) trials[index].label = rows[index].label;

  Blend blend = calibrate(trials);
  const auto mistakes = std::ranges::count_if(trials, [&](const Trial& trial) {
    return (log_odds(blend, trial.opinions) > 0) != (trial.label == Label::spam);
  });
  double leaning = 0;
  for (const Side side : {kText, kSender})
    leaning += blend.factors[linear_opinion(side)] * final_models[side]->bias();
  // With little spam the linear models lean to ham, and calibration is free to undo that.
  blend.bias = std::min(blend.bias, kMostBias - std::min(leaning, 0.0)) + leaning;

  ByteWriter writer;
  writer.put(blend);
  for (size_t channel = 0; channel < kChannels; ++channel) {
    const SideModel& model = *final_models[side_of(channel)];
    write_channel(writer, tables[channel], model.figures(channel), model.counts(channel));
  }
  return {writer.take(), {static_cast<uint32_t>(trials.size()), static_cast<uint32_t>(mistakes)}};
}

}  // namespace nbmilter::fused
