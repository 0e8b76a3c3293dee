// The input is a style sheet, then a '<' and a page for it. The sheet is also tried as a style attribute.
#include <array>

#include "core/text/css_sheet.h"
#include "core/text/html_reader.h"
#include "tests/fuzz/target.h"

void nbmilter::fuzz(std::string_view input) {
  const std::string_view css = input.substr(0, input.find('<'));
  StyleSheet sheet(true);
  sheet.add(css, kAllViews);
  for (const StyleSheet::Step& step : sheet.steps()) {
    require(step.views == 0 || !sheet.style_of(step).empty(), "a rule that is kept declares something");
  }
  Style style;
  read_declarations(css, Declaration::kInline, style);
  std::array<Views, kPropertyCount> decided{};
  for (const Declaration& declaration : style) {
    Views& views = decided.at(static_cast<size_t>(declaration.property));
    require((views & declaration.views) == 0, "a property has one winner in each view");
    views |= declaration.views;
  }

  VisibleText text(300);
  HtmlReader reader(text);
  reader.feed("<style>");
  reader.feed(css);
  reader.feed("</style><div id=a class='b c'><p><a href=d>word</a></p>");
  reader.feed(input.substr(css.size()));
  const HtmlFindings findings = reader.finish();
  require(!text.view().empty() || !findings.occasional_text.empty() || findings.hidden_bytes >= 4,
          "a word is shown, occasional or hidden");
}
