// Locale-free operations on the ASCII that protocols are written in.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "core/text/blocks.h"

namespace nbmilter {

constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool is_letter(char c) {
  return is_upper(c) || is_lower(c);
}
constexpr bool is_alphanumeric(char c) {
  return is_letter(c) || is_digit(c);
}
constexpr bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}
constexpr bool is_printable_ascii(char c) {
  return c >= ' ' && c <= '~';
}
constexpr char to_lower(char c) {
  return static_cast<char>(c | static_cast<int>(static_cast<uint8_t>(c - 'A') <= 'Z' - 'A') << 5);
}

inline bool is_all_ascii(std::string_view text) {
  uint64_t seen = 0;
  for (uint64_t eight = 0; text.size() >= sizeof eight; text.remove_prefix(sizeof eight)) {
    std::memcpy(&eight, text.data(), sizeof eight);
    seen |= eight;
  }
  for (const char c : text) seen |= static_cast<unsigned char>(c);
  return (seen & 0x8080808080808080) == 0;
}

// -1 for anything but a hexadecimal digit.
constexpr int hex_value(char c) {
  if (is_digit(c)) return c - '0';
  const char lower = to_lower(c);
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

inline Block lower_case(Block block) {
  return block | (std::bit_cast<Block>(block - 'A' <= 'Z' - 'A') & 0x20);
}

inline void make_lower_case(std::string& text) {
  size_t at = 0;
  for (char* bytes = text.data(); at + sizeof(Block) <= text.size(); at += sizeof(Block)) {
    const Block block = lower_case(load_block(bytes + at));
    std::memcpy(bytes + at, &block, sizeof block);
  }
  for (char& c : std::span(text).subspan(at)) c = to_lower(c);
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  make_lower_case(lower);
  return lower;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         std::equal(a.begin(), a.end(), b.begin(), [](char x, char y) { return to_lower(x) == to_lower(y); });
}

constexpr bool starts_ignoring_case(std::string_view text, std::string_view prefix) {
  return equal_ignoring_case(text.substr(0, prefix.size()), prefix);
}

// As find, but for long text, in which the first byte of `wanted` may be common. `wanted` is not empty.
inline size_t find_text(std::string_view text, std::string_view wanted, size_t from = 0) {
  const auto first = static_cast<uint8_t>(wanted.front());
  const auto last = static_cast<uint8_t>(wanted.back());
  for (; from + wanted.size() + sizeof(Block) <= text.size(); from += sizeof(Block)) {
    const Mask candidates =
        (load_block(&text[from]) == first) & (load_block(&text[from + wanted.size() - 1]) == last);
    if (!any_of(candidates)) continue;
    for (uint64_t bits = bits_of(candidates); bits != 0; bits &= bits - 1) {
      const size_t at = from + static_cast<size_t>(std::countr_zero(bits));
      if (text.substr(at, wanted.size()) == wanted) return at;
    }
  }
  return text.find(wanted, from);
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// Removes and returns the text before the first `separator`, which is dropped; all of it if there is none.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

}  // namespace nbmilter
