#include "core/text/html_style.h"

#include <charconv>
#include <optional>
#include <string>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr float kOffScreen = -500;
constexpr float kFaintestOpacity = 0.06F;

// A CSS length in pixels, or a bare number. `font_pixels` is what 1em and 100% come to.
std::optional<float> parse_length(std::string_view value, float font_pixels) {
  float number = 0;
  const char* end = value.data() + value.size();
  const auto [rest, error] = std::from_chars(value.data(), end, number, std::chars_format::fixed);
  if (error != std::errc()) return std::nullopt;
  const std::string_view unit(rest, end);
  if (unit.empty() || unit.starts_with("px") || unit.starts_with('/')) return number;
  if (unit.starts_with("pt")) return number * 4 / 3;
  if (unit.starts_with("em")) return number * font_pixels;
  if (unit.starts_with('%')) return number * font_pixels / 100;
  return number * 16;  // near enough for the rest
}

// In the `font` shorthand, the size is the first number that is not a weight.
std::string_view size_in_font(std::string_view value) {
  while (!value.empty()) {
    const std::string_view word = take_until(value, ' ');
    if (!word.empty() && (is_digit(word[0]) || word[0] == '.') && !(word.size() == 3 && word.ends_with("00")))
      return word;
  }
  return "medium";
}

std::string without_comments(std::string_view css) {
  std::string plain;
  for (size_t start = css.find("/*"); start != std::string_view::npos; start = css.find("/*")) {
    plain += css.substr(0, start);
    css.remove_prefix(std::min(css.size() - 2, css.find("*/", start + 2)) + 2);
  }
  return plain.append(css);
}

}  // namespace

bool is_background_property(std::string_view property) {
  return property == "background" || property == "background-color" || property == "background-image";
}

bool Appearance::hides_text() const {
  return is_removed || is_invisible || font_pixels < kSmallestLegibleFont || blends_into(colour, background);
}

void ElementStyle::set_colour(std::string_view value) {
  appearance_.colour = parse_colour(value).value_or(parent_.colour);
}

void ElementStyle::set_background(std::string_view value) {
  const Colour colour = parse_colour(value).value_or(kTransparent);
  if (colour != kTransparent) appearance_.background = colour;
}

void ElementStyle::allow_for(Doubts doubts) {
  if (doubts.colour) appearance_.colour = kUnknownColour;
  if (doubts.background) appearance_.background = kUnknownColour;
  if (doubts.size) appearance_.font_pixels = Appearance().font_pixels;
}

void ElementStyle::apply_css(std::string_view declarations) {
  const std::string css = contains(declarations, "/*") ? without_comments(declarations) : "";
  if (!css.empty() || declarations.starts_with("/*")) declarations = css;
  while (!declarations.empty()) {
    std::string_view value = take_until(declarations, ';');
    const std::string_view property = trim(take_until(value, ':'));
    apply(property, trim(value));
  }
}

void ElementStyle::apply(std::string_view property, std::string_view value) {
  const bool is_important = value.ends_with("important");
  if (is_important) value = trim(value.substr(0, value.find('!')));
  if (property == "display") {
    if (display_is_important_ && !is_important) return;
    display_is_important_ = is_important;
    is_undisplayed_ = value == "none";
    is_block_ = value == "block";
  } else if (property == "visibility") {
    if (value != "inherit") appearance_.is_invisible = value == "hidden" || value == "collapse";
  } else if (property == "opacity") {
    is_faded_ = parse_length(value, 1).value_or(1) < kFaintestOpacity;
  } else if (property == "font-size" || property == "font") {
    if (value == "inherit") return;
    appearance_.font_pixels =
        parse_length(property == "font" ? size_in_font(value) : value, parent_.font_pixels).value_or(16);
  } else if (property == "color") {
    set_colour(value);
  } else if (is_background_property(property)) {
    set_background(value);
  } else {
    apply_box(property, value);
  }
}

void ElementStyle::apply_box(std::string_view property, std::string_view value) {
  const auto pixels = [&] { return parse_length(value, 100).value_or(100); };
  if (property == "height" || property == "max-height" || property == "width" || property == "max-width") {
    has_no_room_ = has_no_room_ || (!value.empty() && value[0] <= '1' && pixels() <= 1);
  } else if (property.starts_with("overflow")) {
    clips_overflow_ = clips_overflow_ || value == "hidden" || value == "clip";
  } else if (property == "position") {
    is_positioned_ = value != "static";
  } else if (property == "left" || property == "top" || property == "right") {
    is_offset_ = is_offset_ || pixels() <= kOffScreen;
  } else if (property == "text-indent" || property == "margin-left" || property == "margin-top") {
    is_moved_away_ = is_moved_away_ || (value.starts_with('-') && pixels() <= kOffScreen);
  } else if (property == "clip" || property == "transform") {
    is_moved_away_ =
        is_moved_away_ || value == "scale(0)" ||
        (value.starts_with("rect(") && value.find_first_of("23456789a") == std::string_view::npos);
  }
}

Appearance ElementStyle::result() const {
  Appearance result = appearance_;
  result.is_removed = result.is_removed || is_undisplayed_ || is_faded_ || is_moved_away_ ||
                      (has_no_room_ && clips_overflow_) || (is_positioned_ && is_offset_);
  return result;
}

}  // namespace nbmilter
