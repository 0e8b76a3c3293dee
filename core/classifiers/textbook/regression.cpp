#include "core/classifiers/textbook/regression.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nbmilter {
namespace {

using Vector = std::vector<double>;
using Observations = std::span<const Observation>;

// Done when a further step promises to lower the loss by less than this.
constexpr double kTolerance = 1e-8;
constexpr int kMaxSteps = 100;
// Of the residual's square. A rough step is enough, since the next one mends it.
constexpr double kStepTolerance = 0.01;
// How much of the Hessian's diagonal goes into the preconditioner.
constexpr double kDiagonalShare = 0.01;

double dot(const Vector& left, const Vector& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

double dot(const Observation& observation, const Vector& weights) {
  double sum = 0;
  for (const auto& [column, value] : observation.cells) sum += value * weights[column];
  return sum;
}

Vector plus(Vector sum, double factor, const Vector& other) {
  for (size_t at = 0; at < sum.size(); ++at) sum[at] += factor * other[at];
  return sum;
}

void add(Vector& sum, double factor, const Observation& observation) {
  for (const auto& [column, value] : observation.cells) sum[column] += factor * value;
}

double loss(Observations observations, const Vector& weights) {
  double sum = dot(weights, weights) / 2;
  for (const Observation& observation : observations) {
    const double margin = observation.sign * dot(observation, weights);
    sum += std::max(-margin, 0.0) + std::log1p(std::exp(-std::abs(margin)));
  }
  return sum;
}

// The loss near some weights, as far as its first two derivatives tell.
class QuadraticModel {
 public:
  QuadraticModel(Observations observations, const Vector& weights)
      : observations_(observations), gradient_(weights), scale_(weights.size(), 1) {
    for (const Observation& observation : observations) {
      const double error = 1 / (1 + std::exp(observation.sign * dot(observation, weights)));
      const double curvature = curvatures_.emplace_back(error * (1 - error));
      add(gradient_, -observation.sign * error, observation);
      for (const auto& [column, value] : observation.cells)
        scale_[column] += kDiagonalShare * curvature * value * value;
    }
  }

  const Vector& gradient() const { return gradient_; }

  // By conjugate gradients, which need the Hessian only to multiply by it.
  Vector step_to_minimum() const {
    Vector step(gradient_.size());
    Vector residual = plus(step, -1, gradient_);
    Vector direction = scaled(residual);
    double size = dot(residual, direction);
    const double small_enough = size * kStepTolerance;
    for (size_t round = 0; round < step.size() && size > small_enough; ++round) {
      const Vector hessian_product = hessian_times(direction);
      const double length = size / dot(direction, hessian_product);
      step = plus(std::move(step), length, direction);
      residual = plus(std::move(residual), -length, hessian_product);
      const Vector downhill = scaled(residual);
      const double next_size = dot(residual, downhill);
      direction = plus(downhill, next_size / size, direction);
      size = next_size;
    }
    return step;
  }

 private:
  Vector hessian_times(const Vector& direction) const {
    Vector product = direction;
    for (size_t at = 0; at < observations_.size(); ++at) {
      add(product, curvatures_[at] * dot(observations_[at], direction), observations_[at]);
    }
    return product;
  }

  Vector scaled(Vector vector) const {
    for (size_t at = 0; at < vector.size(); ++at) vector[at] /= scale_[at];
    return vector;
  }

  Observations observations_;
  Vector gradient_;
  Vector curvatures_;
  // The preconditioner, which evens out common and rare words.
  Vector scale_;
};

}  // namespace

std::vector<double> fit_logistic(std::span<const Observation> observations, size_t columns) {
  Vector weights(columns);
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    const QuadraticModel model(observations, weights);
    const Vector step = model.step_to_minimum();
    const double expected_decrease = -dot(model.gradient(), step);
    // Far from the minimum, a whole step may overshoot.
    const double before = loss(observations, weights);
    double length = 1;
    while (length * expected_decrease > kTolerance &&
           loss(observations, plus(weights, length, step)) >= before)
      length /= 2;
    weights = plus(std::move(weights), length, step);
    if (length * expected_decrease <= kTolerance) break;
  }
  return weights;
}

}  // namespace nbmilter
