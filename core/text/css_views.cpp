#include "core/text/css_views.h"

#include "core/text/ascii.h"
#include "core/text/css_syntax.h"

namespace nbmilter {
namespace {

constexpr float kPhoneWidth = 375;
constexpr float kDesktopWidth = 1000;
constexpr float kNarrowestWidth = 280;
constexpr float kWidestWidth = 4000;

struct Query {
  void add_feature(std::string_view feature) {
    const std::string_view name = trim(take_until(feature, ':'));
    const std::optional<CssNumber> number = parse_css_number(trim(feature));
    if (!number || !(name.ends_with("-width") && (name.starts_with("min-") || name.starts_with("max-")))) {
      is_certain = false;
      return;
    }
    const float width = number->value * (number->unit.ends_with("em") ? 16.0F : 1.0F);
    is_certain = is_certain && (number->unit == "px" || number->unit.ends_with("em") || width == 0);
    if (name.starts_with("min-")) {
      least_width = std::max(least_width, width);
    } else {
      most_width = std::min(most_width, width);
    }
  }

  bool holds_at(float width) const { return is_for_screens && least_width <= width && width <= most_width; }

  bool is_for_screens = true;
  bool is_certain = true;
  float least_width = kNarrowestWidth;
  float most_width = kWidestWidth;
};

Views views_of_query(std::string_view text) {
  Query query;
  for (std::string_view word = take_css_word(text); !word.empty(); word = take_css_word(text)) {
    if (word.starts_with('(')) {
      query.add_feature(arguments_of(word));
    } else if (word == "not" || word == "or" || word.contains('(')) {
      return kUnusual;
    } else if (word != "only" && word != "and" && word != "all" && word != "screen") {
      query.is_for_screens = false;
    }
  }
  if (!query.holds_at(query.least_width)) return 0;
  if (!query.is_certain) return kUnusual;
  if (query.holds_at(kDesktopWidth)) return query.holds_at(kPhoneWidth) ? kAllViews : kDesktop | kUnusual;
  return query.holds_at(kPhoneWidth) ? kPhone : kUnusual;
}

}  // namespace

Views views_of_media(std::string_view queries) {
  Views views = queries.empty() ? kAllViews : 0;
  while (!queries.empty()) {
    const std::string_view query = trim(take_css_until(queries, ",").text);
    if (!query.empty()) views |= views_of_query(query);
  }
  return views;
}

}  // namespace nbmilter
