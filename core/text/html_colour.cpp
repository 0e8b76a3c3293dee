#include "core/text/html_colour.h"

#include <array>
#include <charconv>
#include <cstdlib>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// The basic names, and those that pass for white.
constexpr auto kNames = std::to_array<std::pair<std::string_view, Colour>>(
    {{"white", 0xffffff},    {"black", 0x000000},      {"transparent", kTransparent},
     {"none", kTransparent}, {"red", 0xff0000},        {"blue", 0x0000ff},
     {"green", 0x008000},    {"yellow", 0xffff00},     {"gray", 0x808080},
     {"grey", 0x808080},     {"silver", 0xc0c0c0},     {"navy", 0x000080},
     {"maroon", 0x800000},   {"purple", 0x800080},     {"teal", 0x008080},
     {"olive", 0x808000},    {"lime", 0x00ff00},       {"aqua", 0x00ffff},
     {"fuchsia", 0xff00ff},  {"orange", 0xffa500},     {"snow", 0xfffafa},
     {"ivory", 0xfffff0},    {"ghostwhite", 0xf8f8ff}, {"whitesmoke", 0xf5f5f5},
     {"azure", 0xf0ffff},    {"mintcream", 0xf5fffa},  {"floralwhite", 0xfffaf0}});

constexpr int kLeastVisibleDifference = 16;  // in any of red, green and blue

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
  return (channels & 0xff) < kLeastVisibleDifference ? kTransparent : channels >> 8;
}

// What follows "rgb(" or "rgba(".
Colour parse_channels(std::string_view text) {
  Colour colour = 0;
  for (int channel = 0; channel < 4; ++channel) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" ,/%")));
    float value = 0;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
    if (error != std::errc() || !(value >= 0)) return channel == 3 ? colour : kUnknownColour;
    text.remove_prefix(static_cast<size_t>(end - text.data()));
    if (text.starts_with('%')) value *= channel == 3 ? 0.01F : 2.55F;
    if (channel == 3) return value < 0.06F ? kTransparent : colour;
    colour = colour << 8 | static_cast<Colour>(std::min(value, 255.0F));
  }
  return colour;
}

}  // namespace

std::optional<Colour> parse_colour(std::string_view value) {
  value = trim(value);
  if (value.empty() || equal_ignoring_case(value, "inherit")) return std::nullopt;
  if (const auto colour = parse_hex(value.substr(value.front() == '#' ? 1 : 0))) return colour;
  if (starts_ignoring_case(value, "rgb")) return parse_channels(value.substr(value.find('(') + 1));
  for (const auto& [name, colour] : kNames) {
    if (equal_ignoring_case(value, name)) return colour;
  }
  return kUnknownColour;
}

bool blends_into(Colour text, Colour background) {
  if (text == kTransparent) return true;
  if (text == kUnknownColour || background == kUnknownColour) return false;
  for (const int shift : {0, 8, 16}) {
    const int difference =
        static_cast<int>(text >> shift & 0xff) - static_cast<int>(background >> shift & 0xff);
    if (std::abs(difference) >= kLeastVisibleDifference) return false;
  }
  return true;
}

}  // namespace nbmilter
