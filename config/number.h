#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace nbmilter {

// Empty unless all of `text` is one number that fits T. `base` is for whole numbers.
template <class T>
std::optional<T> parse_number(std::string_view text, auto... base) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace nbmilter
