#pragma once

#include <unicode/utf8.h>

#include <array>
#include <string>
#include <string_view>

namespace nbmilter {

// The character at `at`, which moves past it. Negative for a broken sequence.
inline UChar32 next_character(std::string_view text, size_t& at) {
  UChar32 character = 0;
  U8_NEXT(reinterpret_cast<const uint8_t*>(text.data()), at, text.size(), character);
  return character;
}

inline void append_character(std::string& text, UChar32 character) {
  std::array<uint8_t, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

}  // namespace nbmilter
