#pragma once

#include <unicode/utf8.h>

#include <array>
#include <string>
#include <string_view>

namespace nbmilter {

// The character at `at`, which moves past it. Negative for a broken sequence.
inline UChar32 next_character(std::string_view text, size_t& at) {
  UChar32 character = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
  U8_NEXT(reinterpret_cast<const uint8_t*>(text.data()), at, text.size(), character);
  return character;
}

inline constexpr size_t kIdeographBytes = 3;

// The size of the run of common Chinese characters, U+4E00 to U+9FFF, that `text` starts with. They need no
// look-up: each is visible, is a word, and folds to itself.
inline size_t leading_ideographs(std::string_view text) {
  size_t size = 0;
  for (; size + kIdeographBytes <= text.size(); size += kIdeographBytes) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(&text[size]);
    const unsigned code = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
    if (code < 0xe4b880 || code > 0xe9bfbf || (code & 0xc0c0) != 0x8080) break;
  }
  return size;
}

inline void append_character(std::string& text, UChar32 character) {
  std::array<uint8_t, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

}  // namespace nbmilter
