#pragma once

#include "core/classifiers/classifier.h"

namespace nbmilter {

// Naive Bayes tables joined with logistic regression (docs/scoring.md).
Engine fused_engine();

}  // namespace nbmilter
