#pragma once

#include <string>

#include "core/evaluation/evaluation.h"

namespace nbmilter {

std::string text_report(const Evaluation& evaluation);
// One object a line, one line for each classifier.
std::string json_report(const Evaluation& evaluation);
// One page that loads and runs nothing.
std::string html_report(const Evaluation& evaluation, std::string_view date);

}  // namespace nbmilter
