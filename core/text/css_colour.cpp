#include "core/text/css_colour.h"

#include <array>
#include <cmath>

#include "core/text/ascii.h"
#include "core/text/css_syntax.h"

namespace nbmilter {
namespace {

struct NamedColour {
  std::string_view name;
  Colour colour;
};

// The named colours of CSS Color Level 4, sorted.
// clang-format off
constexpr auto kNamedColours = std::to_array<NamedColour>({
    {"aliceblue", 0xf0f8ff}, {"antiquewhite", 0xfaebd7}, {"aqua", 0x00ffff}, {"aquamarine", 0x7fffd4},
    {"azure", 0xf0ffff}, {"beige", 0xf5f5dc}, {"bisque", 0xffe4c4}, {"black", 0x000000},
    {"blanchedalmond", 0xffebcd}, {"blue", 0x0000ff}, {"blueviolet", 0x8a2be2}, {"brown", 0xa52a2a},
    {"burlywood", 0xdeb887}, {"cadetblue", 0x5f9ea0}, {"chartreuse", 0x7fff00}, {"chocolate", 0xd2691e},
    {"coral", 0xff7f50}, {"cornflowerblue", 0x6495ed}, {"cornsilk", 0xfff8dc}, {"crimson", 0xdc143c},
    {"cyan", 0x00ffff}, {"darkblue", 0x00008b}, {"darkcyan", 0x008b8b}, {"darkgoldenrod", 0xb8860b},
    {"darkgray", 0xa9a9a9}, {"darkgreen", 0x006400}, {"darkgrey", 0xa9a9a9}, {"darkkhaki", 0xbdb76b},
    {"darkmagenta", 0x8b008b}, {"darkolivegreen", 0x556b2f}, {"darkorange", 0xff8c00},
    {"darkorchid", 0x9932cc}, {"darkred", 0x8b0000}, {"darksalmon", 0xe9967a}, {"darkseagreen", 0x8fbc8f},
    {"darkslateblue", 0x483d8b}, {"darkslategray", 0x2f4f4f}, {"darkslategrey", 0x2f4f4f},
    {"darkturquoise", 0x00ced1}, {"darkviolet", 0x9400d3}, {"deeppink", 0xff1493}, {"deepskyblue", 0x00bfff},
    {"dimgray", 0x696969}, {"dimgrey", 0x696969}, {"dodgerblue", 0x1e90ff}, {"firebrick", 0xb22222},
    {"floralwhite", 0xfffaf0}, {"forestgreen", 0x228b22}, {"fuchsia", 0xff00ff}, {"gainsboro", 0xdcdcdc},
    {"ghostwhite", 0xf8f8ff}, {"gold", 0xffd700}, {"goldenrod", 0xdaa520}, {"gray", 0x808080},
    {"green", 0x008000}, {"greenyellow", 0xadff2f}, {"grey", 0x808080}, {"honeydew", 0xf0fff0},
    {"hotpink", 0xff69b4}, {"indianred", 0xcd5c5c}, {"indigo", 0x4b0082}, {"ivory", 0xfffff0},
    {"khaki", 0xf0e68c}, {"lavender", 0xe6e6fa}, {"lavenderblush", 0xfff0f5}, {"lawngreen", 0x7cfc00},
    {"lemonchiffon", 0xfffacd}, {"lightblue", 0xadd8e6}, {"lightcoral", 0xf08080}, {"lightcyan", 0xe0ffff},
    {"lightgoldenrodyellow", 0xfafad2}, {"lightgray", 0xd3d3d3}, {"lightgreen", 0x90ee90},
    {"lightgrey", 0xd3d3d3}, {"lightpink", 0xffb6c1}, {"lightsalmon", 0xffa07a}, {"lightseagreen", 0x20b2aa},
    {"lightskyblue", 0x87cefa}, {"lightslategray", 0x778899}, {"lightslategrey", 0x778899},
    {"lightsteelblue", 0xb0c4de}, {"lightyellow", 0xffffe0}, {"lime", 0x00ff00}, {"limegreen", 0x32cd32},
    {"linen", 0xfaf0e6}, {"magenta", 0xff00ff}, {"maroon", 0x800000}, {"mediumaquamarine", 0x66cdaa},
    {"mediumblue", 0x0000cd}, {"mediumorchid", 0xba55d3}, {"mediumpurple", 0x9370db},
    {"mediumseagreen", 0x3cb371}, {"mediumslateblue", 0x7b68ee}, {"mediumspringgreen", 0x00fa9a},
    {"mediumturquoise", 0x48d1cc}, {"mediumvioletred", 0xc71585}, {"midnightblue", 0x191970},
    {"mintcream", 0xf5fffa}, {"mistyrose", 0xffe4e1}, {"moccasin", 0xffe4b5}, {"navajowhite", 0xffdead},
    {"navy", 0x000080}, {"oldlace", 0xfdf5e6}, {"olive", 0x808000}, {"olivedrab", 0x6b8e23},
    {"orange", 0xffa500}, {"orangered", 0xff4500}, {"orchid", 0xda70d6}, {"palegoldenrod", 0xeee8aa},
    {"palegreen", 0x98fb98}, {"paleturquoise", 0xafeeee}, {"palevioletred", 0xdb7093},
    {"papayawhip", 0xffefd5}, {"peachpuff", 0xffdab9}, {"peru", 0xcd853f}, {"pink", 0xffc0cb},
    {"plum", 0xdda0dd}, {"powderblue", 0xb0e0e6}, {"purple", 0x800080}, {"rebeccapurple", 0x663399},
    {"red", 0xff0000}, {"rosybrown", 0xbc8f8f}, {"royalblue", 0x4169e1}, {"saddlebrown", 0x8b4513},
    {"salmon", 0xfa8072}, {"sandybrown", 0xf4a460}, {"seagreen", 0x2e8b57}, {"seashell", 0xfff5ee},
    {"sienna", 0xa0522d}, {"silver", 0xc0c0c0}, {"skyblue", 0x87ceeb}, {"slateblue", 0x6a5acd},
    {"slategray", 0x708090}, {"slategrey", 0x708090}, {"snow", 0xfffafa}, {"springgreen", 0x00ff7f},
    {"steelblue", 0x4682b4}, {"tan", 0xd2b48c}, {"teal", 0x008080}, {"thistle", 0xd8bfd8},
    {"tomato", 0xff6347}, {"turquoise", 0x40e0d0}, {"violet", 0xee82ee}, {"wheat", 0xf5deb3},
    {"white", 0xffffff}, {"whitesmoke", 0xf5f5f5}, {"yellow", 0xffff00}, {"yellowgreen", 0x9acd32},
});
// clang-format on

std::optional<Colour> named_colour(std::string_view name) {
  const auto* found = std::ranges::lower_bound(kNamedColours, name, {}, &NamedColour::name);
  return found != kNamedColours.end() && found->name == name ? std::optional(found->colour) : std::nullopt;
}

Colour with_opacity(Colour colour, float opacity) {
  return opacity < kFaintestOpacity ? kTransparent : opacity < 0.9F ? kUnknownColour : colour;
}

std::optional<Colour> parse_hex(std::string_view digits) {
  const size_t width = digits.size() <= 4 ? 1 : 2;
  if (digits.size() != 3 * width && digits.size() != 4 * width) return std::nullopt;
  Colour channels = 0;
  for (const char digit : digits) {
    if (hex_value(digit) < 0) return std::nullopt;
    const auto value = static_cast<Colour>(hex_value(digit));
    channels = width == 1 ? channels << 8 | value * 17 : channels << 4 | value;
  }
  if (digits.size() == 3 * width) return channels;
  return with_opacity(channels >> 8, static_cast<float>(channels & 0xff) / 255);
}

// From 0 to 1. `phase` is 0 for red, 8 for green and 4 for blue.
float channel_of_hsl(float phase, float degrees, float saturation, float lightness) {
  const float turn = std::fmod(phase + std::fmod(degrees, 360.0F) / 30 + 12, 12.0F);
  const float swing = saturation * std::min(lightness, 1 - lightness);
  return lightness - swing * std::clamp(std::min(turn - 3, 9 - turn), -1.0F, 1.0F);
}

// What stands in rgb() or hsl().
std::optional<Colour> parse_channels(std::string_view arguments, bool is_hsl) {
  std::array<float, 4> values = {0, 0, 0, 1};
  const std::array<float, 4> full = {255, is_hsl ? 100.0F : 255, is_hsl ? 100.0F : 255, 1};
  size_t count = 0;
  for (; count < values.size(); ++count) {
    const std::optional<CssNumber> number = parse_css_number(take_css_word(arguments));
    if (!number) break;
    const float share = number->value / (number->unit == "%" ? 100 : full[count]);
    values[count] = is_hsl && count == 0 ? number->value : std::clamp(share, 0.0F, 1.0F);
  }
  if (count < 3 || !trim(arguments).empty()) return std::nullopt;
  constexpr std::array<float, 3> kPhases = {0, 8, 4};
  Colour colour = 0;
  for (size_t index = 0; index < kPhases.size(); ++index) {
    const float share =
        is_hsl ? channel_of_hsl(kPhases[index], values[0], values[1], values[2]) : values[index];
    colour = colour << 8 | static_cast<Colour>(std::lround(share * 255));
  }
  return with_opacity(colour, values[3]);
}

}  // namespace

std::optional<Colour> parse_css_colour(std::string_view value) {
  if (value.starts_with('#')) return parse_hex(value.substr(1));
  if (value.starts_with("rgb") || value.starts_with("hsl"))
    return parse_channels(arguments_of(value), value.front() == 'h');
  if (value == "transparent") return kTransparent;
  if (value == "currentcolor") return kCurrentColour;
  if (value == "windowtext") return 0x000000;  // as Word writes it
  return named_colour(value);
}

// The HTML standard's "rules for parsing a legacy colour value".
std::optional<Colour> parse_attribute_colour(std::string_view value) {
  std::string digits = lower_case(trim(value).substr(0, 128));
  if (digits.empty() || digits == "transparent") return std::nullopt;
  if (const auto colour = digits[0] != '#'     ? named_colour(digits)
                          : digits.size() == 4 ? parse_hex(digits.substr(1))
                                               : std::nullopt) {
    return colour;
  }
  if (digits[0] == '#') digits.erase(0, 1);
  std::ranges::replace_if(digits, [](char c) { return hex_value(c) < 0; }, '0');
  const size_t width = std::max<size_t>(1, (digits.size() + 2) / 3);
  digits.resize(3 * width, '0');
  size_t start = width - std::min<size_t>(width, 8);
  while (width - start > 2 && digits[start] == '0' && digits[width + start] == '0' &&
         digits[2 * width + start] == '0')
    ++start;
  Colour colour = 0;
  for (size_t at = start; at < digits.size(); at += width) {
    const int first = hex_value(digits[at]);
    colour = colour << 8 | static_cast<Colour>(width == 1 ? first : first * 16 + hex_value(digits[at + 1]));
  }
  return colour;
}

int contrast(Colour text, Colour background) {
  if (text == kTransparent) return 0;
  if (text == kUnknownColour || background == kUnknownColour) return 255;
  int greatest = 0;
  for (const int shift : {0, 8, 16}) {
    const int difference =
        static_cast<int>(text >> shift & 0xff) - static_cast<int>(background >> shift & 0xff);
    greatest = std::max(greatest, std::abs(difference));
  }
  return greatest;
}

}  // namespace nbmilter
