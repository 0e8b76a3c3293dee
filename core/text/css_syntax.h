// Cuts CSS into pieces. Nothing here recurses, and each function reads its input once.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nbmilter {

struct CssPiece {
  std::string_view text;
  char stop = 0;  // 0 at the end of the input
};

// Removes and returns all up to the first of `stops` that is outside comments, strings and brackets.
// Each stop is one of ",;{}])".
CssPiece take_css_until(std::string_view& css, std::string_view stops);

// A space takes the place of each.
std::string without_css_comments(std::string_view css);

// Removes and returns a name, with its escapes resolved. Empty if none is next.
std::string take_css_name(std::string_view& css);

// Without comments and escapes, and in lower case. The result may lie in `storage`.
std::string_view plain_css(std::string_view css, std::string& storage);

// Removes and returns the next word of a plain value, such as "12px" or "rgb(0, 0, 0)".
std::string_view take_css_word(std::string_view& value);

// "rgb(0, 0, 0)" gives "0, 0, 0".
std::string_view arguments_of(std::string_view function);

struct CssNumber {
  float value;
  std::string_view unit;
};

std::optional<CssNumber> parse_css_number(std::string_view word);

}  // namespace nbmilter
