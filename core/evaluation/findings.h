// An evaluation in words and tables, for the text report and the page alike.
#pragma once

#include <string>
#include <vector>

#include "core/evaluation/evaluation.h"
#include "core/evaluation/table.h"

namespace nbmilter {

// The first classifier's two error rates, in a plain sentence each.
std::vector<std::string> summarize(const Evaluation& evaluation);
// Sentences on what was trained, tested and left out.
std::vector<std::string> describe_method(const Evaluation& evaluation);
// One column for each classifier.
Table measures_table(const Evaluation& evaluation);
// The mistakes at some usual thresholds and at the configured one.
Table thresholds_table(const Evaluation& evaluation, const Result& result);
Table folders_table(const Result& result);
Table mistakes_table(const Evaluation& evaluation, const Result& result);
// Valid in the config file: all but the recommended settings is a comment.
std::string advice_lines(const Advice& advice, size_t tested_ham);

// Such as "0.08%", or "-" for NaN.
std::string percent(double share, int decimals = 2);

}  // namespace nbmilter
