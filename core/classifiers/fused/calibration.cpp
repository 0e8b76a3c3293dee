#include "core/classifiers/fused/calibration.h"

#include <algorithm>
#include <numeric>

#include "core/classifiers/score.h"

namespace nbmilter::fused {
namespace {

constexpr int kNewtonSteps = 30;
constexpr int kTrustingSteps = 8;  // before any label is doubted
constexpr double kFewestMisfiled = 1e-5;
constexpr double kMostMisfiled = 0.1;
constexpr double kLeastBelief = 0.15;  // a doubted label may be right after all
// So that a model that knows nothing says so but still ranks, and no opinion is ever turned around.
constexpr double kLeastFactor = 0.05;

// The unknowns: how far each opinion departs from its usual weight, the slope of the usual blend, the bias.
constexpr size_t kSlope = std::tuple_size_v<Opinions>;
constexpr size_t kBias = kSlope + 1;
using Vector = std::array<double, kBias + 1>;
using Matrix = std::array<Vector, kBias + 1>;

constexpr double kDeparturePenalty = 20;
constexpr double kSlightPenalty = 1e-3;  // keeps the equations solvable when the opinions never vary

struct Case {
  Vector inputs;
  Label label;
};

Vector inputs_of(const Opinions& opinions, const Opinions& usual) {
  Vector inputs{};
  for (size_t index = 0; index < opinions.size(); ++index) {
    inputs[index] = usual[index] * opinions[index];
    inputs[kSlope] += inputs[index];
  }
  inputs[kBias] = 1;
  return inputs;
}

// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
Vector solve(Matrix matrix, Vector right) {
  for (size_t pivot = 0; pivot < right.size(); ++pivot) {
    for (size_t row = 0; row < right.size(); ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (size_t column = 0; column < right.size(); ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
      right[row] -= factor * right[pivot];
    }
  }
  for (size_t row = 0; row < right.size(); ++row) right[row] /= matrix[row][row];
  return right;
}

double score_of(const Case& trial, const Vector& unknowns) {
  return std::inner_product(trial.inputs.begin(), trial.inputs.end(), unknowns.begin(), 0.0);
}

// Real folders hold misfiled mail, and a few such messages would flatten the whole curve. This is one EM
// step: it sets how far each label is believed, and from that the share of wrong labels in each class.
void weigh_labels(std::span<const Case> trials, const Vector& unknowns, std::vector<double>& beliefs) {
  for (const Label label : {Label::ham, Label::spam}) {
    double count = 0;
    double doubted = 0;
    for (size_t index = 0; index < trials.size(); ++index) {
      if (trials[index].label != label) continue;
      ++count;
      doubted += 1 - beliefs[index];
    }
    const double misfiled = std::clamp(doubted / count, kFewestMisfiled, kMostMisfiled);
    for (size_t index = 0; index < trials.size(); ++index) {
      if (trials[index].label != label) continue;
      const double score = score_of(trials[index], unknowns);
      beliefs[index] =
          std::max(kLeastBelief, logistic((label == Label::spam ? score : -score) - logit(misfiled)));
    }
  }
}

Vector newton_step(std::span<const Case> trials, const std::vector<double>& beliefs, const Vector& unknowns) {
  const auto spam = static_cast<double>(std::ranges::count(trials, Label::spam, &Case::label));
  const double ham = static_cast<double>(trials.size()) - spam;
  Vector gradient{};
  Matrix curvature{};
  for (size_t index = 0; index < unknowns.size(); ++index) {
    curvature[index][index] = index < kSlope ? kDeparturePenalty : kSlightPenalty;
    gradient[index] = curvature[index][index] * unknowns[index];
  }
  for (size_t index = 0; index < trials.size(); ++index) {
    const Case& trial = trials[index];
    const bool is_spam = trial.label == Label::spam;
    // As if one more ham looked like the spam, and one more spam like the ham.
    const double target = is_spam ? 1 - 1 / (ham + 2) : 1 / (spam + 2);
    const double weight = beliefs[index] * std::min(ham, spam) / (is_spam ? spam : ham);
    const Vector& inputs = trial.inputs;
    const double probability = logistic(score_of(trial, unknowns));
    for (size_t row = 0; row < inputs.size(); ++row) {
      gradient[row] += weight * (probability - target) * inputs[row];
      for (size_t column = 0; column < inputs.size(); ++column) {
        curvature[row][column] += weight * probability * (1 - probability) * inputs[row] * inputs[column];
      }
    }
  }
  return solve(curvature, gradient);
}

}  // namespace

double log_odds(const Blend& blend, const Opinions& opinions) {
  return std::inner_product(opinions.begin(), opinions.end(), blend.factors.begin(), blend.bias);
}

Blend calibrate(std::span<const Trial> trials, const Opinions& usual) {
  std::vector<Case> cases;
  cases.reserve(trials.size());
  for (const Trial& trial : trials) cases.push_back({inputs_of(trial.opinions, usual), trial.label});
  Vector unknowns{};
  std::vector<double> beliefs(trials.size(), 1 - kMostMisfiled / 2);
  for (int count = 0; count < kNewtonSteps; ++count) {
    if (count >= kTrustingSteps) weigh_labels(cases, unknowns, beliefs);
    const Vector step = newton_step(cases, beliefs, unknowns);
    // Far from the answer a full step overshoots.
    const double longest = std::abs(std::ranges::max(step, {}, [](double each) { return std::abs(each); }));
    for (size_t index = 0; index < step.size(); ++index)
      unknowns[index] -= step[index] / std::max(1.0, longest);
  }
  Blend blend{{}, unknowns[kSlope] > kLeastFactor ? unknowns[kBias] : 0};
  for (size_t index = 0; index < kSlope; ++index) {
    blend.factors[index] = usual[index] * std::max(kLeastFactor, unknowns[kSlope] + unknowns[index]);
  }
  return blend;
}

}  // namespace nbmilter::fused
