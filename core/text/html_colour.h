#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace nbmilter {

// 0xRRGGBB, or one of the two values below.
using Colour = uint32_t;
inline constexpr Colour kTransparent = 1 << 24;
inline constexpr Colour kUnknownColour = 2 << 24;  // such as an image, or a name that is not listed

// A colour of CSS or of an HTML attribute. Nothing for an empty value or one such as "inherit".
std::optional<Colour> parse_colour(std::string_view value);

// Whether text of one colour cannot be made out on the other.
bool blends_into(Colour text, Colour background);

}  // namespace nbmilter
