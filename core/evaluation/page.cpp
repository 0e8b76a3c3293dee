#include "core/evaluation/page.h"

#include <fmt/format.h>

#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --faint: #8884; --quiet: #666 }
@media (prefers-color-scheme: dark) { :root { --quiet: #aaa } }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0; overflow-wrap: anywhere }
.date { margin-top: 0; color: var(--quiet) }
.summary { font-size: 17px }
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
)";

}  // namespace

std::string html_page(std::string_view title, std::string_view date, std::string_view body) {
  return fmt::format(
      "{0}<title>{1}</title>\n<h1>{1}</h1>\n<p class=date>Made by nbmilter on {2}</p>\n{3}</html>\n", kHead,
      html_escaped(printable(title)), html_escaped(date), body);
}

std::string summary_paragraph(const std::vector<std::string>& sentences) {
  std::string html;
  for (const std::string& sentence : sentences)
    html += (html.empty() ? "" : "<br>\n") + html_escaped(printable(sentence));
  return "<p class=summary>" + html + "</p>\n";
}

}  // namespace nbmilter
