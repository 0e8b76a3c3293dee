#include "core/text/html_sheet.h"

#include "core/text/ascii.h"
#include "core/text/html_elements.h"

namespace nbmilter {

void TagRules::add(std::string_view sheet) {
  while (!sheet.empty()) {
    const std::string_view selectors = take_until(sheet, '{');
    if (!contains(selectors, "@media")) add_rule(selectors, take_until(sheet, '}'));
  }
}

void TagRules::add_rule(std::string_view selectors, std::string_view declarations) {
  Doubts raised;
  while (!declarations.empty()) {
    std::string_view value = take_until(declarations, ';');
    const std::string_view property = trim(take_until(value, ':'));
    raised.colour |= property == "color";
    raised.size |= property == "font" || property == "font-size";
    // Most sheets paint the page white, which must not let white filler through.
    raised.background |=
        is_background_property(property) &&
        !blends_into(parse_colour(take_until(value, '!')).value_or(kTransparent), Appearance().background);
  }
  while (!selectors.empty()) {
    // The last word is the tag that is painted. That also passes over a comment or a brace before it.
    std::string_view tag = trim(take_until(selectors, ','));
    tag.remove_prefix(tag.find_last_of(" \t\n/>}") + 1);
    if (tag.empty() || !std::ranges::all_of(tag, is_alphanumeric)) continue;
    Doubts& known = doubts_[Tag::named(tag == "html" ? "body" : tag).id];
    known = {known.colour || raised.colour, known.background || raised.background, known.size || raised.size};
  }
}

Doubts TagRules::doubts_about(uint8_t tag_id) const {
  const auto found = doubts_.find(tag_id);
  return found == doubts_.end() ? Doubts() : found->second;
}

}  // namespace nbmilter
