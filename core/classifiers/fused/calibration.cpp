#include "core/classifiers/fused/calibration.h"

#include <algorithm>
#include <numeric>

#include "core/classifiers/score.h"

namespace nbmilter::fused {
namespace {

constexpr int kNewtonSteps = 50;
// The slope never goes below this, so that a model that knows nothing says so but still ranks.
constexpr double kLeastSlope = 0.05;

}  // namespace

double log_odds(const Blend& blend, const Opinions& opinions) {
  return std::inner_product(opinions.begin(), opinions.end(), blend.factors.begin(), blend.bias);
}

Blend calibrate(std::span<const Trial> trials) {
  const Blend usual{{1, TUNE(KH, 1), TUNE(KN, .1), TUNE(KNH, .04)}};
  const auto spam = static_cast<double>(std::ranges::count(trials, Label::spam, &Trial::label));
  const double ham = static_cast<double>(trials.size()) - spam;
  double slope = 0;
  double bias = 0;
  for (int step = 0; step < kNewtonSteps; ++step) {
    double slope_gradient = 0;
    double bias_gradient = 0;
    double slope_curvature = 1e-6;
    double cross_curvature = 0;
    double bias_curvature = 1e-6;
    for (const Trial& trial : trials) {
      const bool is_spam = trial.label == Label::spam;
      // As if one more ham looked like the spam, and one more spam like the ham.
      const double target = is_spam ? 1 - TUNE(PS, 1) / (ham + 2) : TUNE(PS, 1) / (spam + 2);
      const double weight = 1 / (is_spam ? spam : ham);
      const double raw = log_odds(usual, trial.opinions);
      const double probability = logistic(slope * raw + bias);
      const double error = weight * (probability - target);
      const double curvature = weight * probability * (1 - probability);
      slope_gradient += error * raw;
      bias_gradient += error;
      slope_curvature += curvature * raw * raw;
      cross_curvature += curvature * raw;
      bias_curvature += curvature;
    }
    const double determinant = slope_curvature * bias_curvature - cross_curvature * cross_curvature;
    slope -= std::clamp((bias_curvature * slope_gradient - cross_curvature * bias_gradient) / determinant, -1.0, 1.0);
    bias -= std::clamp((slope_curvature * bias_gradient - cross_curvature * slope_gradient) / determinant, -1.0, 1.0);
  }
  if (slope < kLeastSlope) {
    slope = kLeastSlope;
    bias = 0;
  }
  if (TUNE(SHOW, 0)) fprintf(stderr, "slope %.2f bias %.2f\n", slope, bias);
  Blend blend{usual.factors, bias};
  for (double& factor : blend.factors) factor *= slope;
  return blend;
}

}  // namespace nbmilter::fused
