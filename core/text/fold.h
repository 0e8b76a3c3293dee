#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nbmilter {

enum class Folding : uint8_t {
  full,      // also drops accents and turns look-alike letters into the Latin ones
  readable,  // for showing to people; has the same words in the same order
};

// Folds case and width and drops zero-width characters. What is a word by itself, as a Chinese, Japanese,
// Korean or Thai character or a symbol is, gets a space on each side. Bytes that are not UTF-8 become spaces.
std::string fold(std::string_view text, Folding folding = Folding::full);

}  // namespace nbmilter
