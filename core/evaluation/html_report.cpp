#include <fmt/core.h>

#include "core/evaluation/findings.h"
#include "core/evaluation/plots.h"
#include "core/evaluation/reports.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>nbmilter evaluation</title>
<style>
:root { color-scheme: light dark; --faint: #8884; --quiet: #666 }
@media (prefers-color-scheme: dark) { :root { --quiet: #aaa } }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; border-bottom: 2px solid var(--faint) }
h3 { margin: 1.2rem 0 .4rem; font-size: 1rem }
.row { display: flex; flex-wrap: wrap; gap: 0 2rem }
.row > * { flex: 1 1 26rem; min-width: 0; margin: 0 }
.row > figure { max-width: 35rem }
.row > .wide { flex: 1 1 auto }
.wide + figure { flex-basis: 22rem }
.table, pre { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px }
th, td { padding: .25rem 1.1rem .25rem 0; border-bottom: 1px solid var(--faint); text-align: left; vertical-align: top }
td { overflow-wrap: anywhere; unicode-bidi: isolate }
td.number, td:first-child { white-space: nowrap }
.number { text-align: right; font-variant-numeric: tabular-nums }
pre { background: #8882; padding: .8rem }
figcaption, .legend { font-size: 13px; overflow-wrap: anywhere }
figcaption { color: var(--quiet) }
.legend span { display: inline-block; margin-right: .8rem }
.legend svg { width: 14px; margin-right: .3rem; vertical-align: -2px }
text { font-size: 12px; fill: currentColor; text-anchor: middle }
text.y { text-anchor: end; dominant-baseline: middle }
.grid { stroke: var(--faint) }
.guide { fill: none; stroke: currentColor; stroke-dasharray: 5 4 }
.line { fill: none; stroke: currentColor; stroke-width: 2 }
.mark { fill: currentColor; fill-opacity: .65 }
.area { fill: currentColor; fill-opacity: .2; stroke: currentColor; stroke-width: 1.5 }
.s0 { color: #1f7fc4 } .s1 { color: #e0620d } .s2 { color: #009e73 }
.s3 { color: #c45fa0 } .s4 { color: #6b6b8f } .s5 { color: #c9a400 }
</style>
<h1>nbmilter evaluation</h1>
)";

std::string section(const Evaluation& evaluation, const Result& result) {
  std::string html = fmt::format("<h2>{}</h2>\n", html_escaped(result.classifier));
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

std::string html_report(const Evaluation& evaluation) {
  std::string html(kHead);
  html += "<p>";
  for (const std::string& sentence : describe_method(evaluation)) html += html_escaped(sentence) + '\n';
  html += fmt::format("</p>\n<div class=row>\n<div class=wide><h3>Measures</h3>\n{}</div>\n{}</div>\n",
                      measures_table(evaluation).html(), roc_plot(evaluation));
  for (const Result& result : evaluation.results) html += section(evaluation, result);
  return html + "</html>\n";
}

}  // namespace nbmilter
