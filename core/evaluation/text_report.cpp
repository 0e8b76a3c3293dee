#include <fmt/format.h>

#include "core/evaluation/findings.h"
#include "core/evaluation/reports.h"

namespace nbmilter {

std::string text_report(const Evaluation& evaluation) {
  std::string text;
  for (const std::string& sentence : describe_method(evaluation)) text += sentence + '\n';
  text += '\n' + measures_table(evaluation).text();
  for (const Result& result : evaluation.results) {
    text += fmt::format("\n{}, by folder\n{}", result.classifier, folders_table(result).text());
    if (!result.mistakes.empty()) {
      text += fmt::format("\n{}, worst mistakes\n{}", result.classifier,
                          mistakes_table(evaluation, result).text());
    }
    if (result.advice) {
      text += fmt::format("\n{}, thresholds\n{}", result.classifier,
                          advice_lines(*result.advice, result.confusion.ham()));
    }
  }
  return text;
}

}  // namespace nbmilter
