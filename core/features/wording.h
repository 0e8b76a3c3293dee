#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/words.h"

namespace nbmilter {

// A text's words, split and hashed once for all that reads them.
struct Wording {
  Wording(Words folded_words, std::optional<Words> readable_words);
  Wording(std::string_view text, bool wants_readable);

  // The readable words, unless stray marks made the text split differently for them.
  const Words& shown() const { return readable && readable->size() == folded.size() ? *readable : folded; }

  Words folded;
  std::optional<Words> readable;
  std::vector<uint64_t> hashes;  // of the folded words
};

}  // namespace nbmilter
