#pragma once

#include <span>

#include "core/classifiers/fused/formula.h"
#include "core/mail/label.h"

namespace nbmilter::fused {

// What models that had not seen a message thought of it.
struct Trial {
  Opinions opinions{};
  Label label = Label::ham;
};

// Joins the opinions by logistic regression, so that the result is the log-odds at even odds. The fewer
// trials a class has, the less the result will claim against it. Both classes have some.
// Held-out mail has too few mistakes to set the weights freely, so they are held near the proportions of
// `usual`.
Blend calibrate(std::span<const Trial> trials, const Opinions& usual);

double log_odds(const Blend& blend, const Opinions& opinions);

}  // namespace nbmilter::fused
