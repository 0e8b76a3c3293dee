#include <fmt/format.h>

#include "core/evaluation/findings.h"
#include "core/evaluation/page.h"
#include "core/evaluation/plots.h"
#include "core/evaluation/reports.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

std::string section(const Evaluation& evaluation, const Result& result) {
  std::string html = fmt::format("<h2>{}</h2>\n", html_escaped(result.classifier));
  html += "<h3>Mistakes at each threshold</h3>\n" + thresholds_table(evaluation, result).html();
  if (result.advice) {
    html += fmt::format("<h3>Thresholds</h3>\n<pre>{}</pre>\n",
                        html_escaped(advice_lines(*result.advice, result.confusion.ham())));
  }
  html += fmt::format("<h3>By folder</h3>\n{}<div class=row>\n{}{}{}</div>\n", folders_table(result).html(),
                      likelihood_scatter(evaluation, result), score_histogram(evaluation, result),
                      calibration_plot(evaluation, result));
  if (!result.mistakes.empty())
    html += "<h3>Worst mistakes</h3>\n" + mistakes_table(evaluation, result).html();
  return html;
}

}  // namespace

std::string html_report(const Evaluation& evaluation, std::string_view date) {
  std::string html = summary_paragraph(summarize(evaluation));
  html += "<p>";
  for (const std::string& sentence : describe_method(evaluation)) html += html_escaped(sentence) + '\n';
  html += fmt::format("</p>\n<div class=row>\n<div class=wide><h3>Measures</h3>\n{}</div>\n{}</div>\n",
                      measures_table(evaluation).html(), roc_plot(evaluation));
  for (const Result& result : evaluation.results) html += section(evaluation, result);
  return html_page("nbmilter evaluation", date, html);
}

}  // namespace nbmilter
