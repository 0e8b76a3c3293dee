// The figures of the HTML report. Each is empty if the tested mail cannot give it.
#pragma once

#include <string>

#include "core/evaluation/evaluation.h"

namespace nbmilter {

std::string roc_plot(const Evaluation& evaluation);
std::string score_histogram(const Evaluation& evaluation, const Result& result);
std::string calibration_plot(const Evaluation& evaluation, const Result& result);
// log P(ham) against log P(spam), for the classifiers that have them.
std::string likelihood_scatter(const Evaluation& evaluation, const Result& result);

}  // namespace nbmilter
