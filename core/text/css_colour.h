#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace nbmilter {

// 0xRRGGBB, or one of the values below.
using Colour = uint32_t;
inline constexpr Colour kTransparent = 1 << 24;
inline constexpr Colour kUnknownColour = 2 << 24;  // such as an image, or a tint of what lies beneath
inline constexpr Colour kCurrentColour = 3 << 24;  // that of the text

inline constexpr float kFaintestOpacity = 0.06F;

// `value` is trimmed and in lower case. Nothing if it is not understood.
std::optional<Colour> parse_css_colour(std::string_view value);

// For an attribute such as bgcolor, in which browsers make a colour of almost any text.
std::optional<Colour> parse_attribute_colour(std::string_view value);

// The greatest difference in red, green or blue, from 0 to 255.
int contrast(Colour text, Colour background);

}  // namespace nbmilter
