#include "core/features/wording.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/text/fold.h"

namespace nbmilter {
namespace {

uint64_t load_eight(const char* bytes) {
  uint64_t eight = 0;
  std::memcpy(&eight, bytes, sizeof eight);
  return eight;
}

// XXH3 branches on the length, which costs more than hashing a short word does.
uint64_t hash_of_word(std::string_view word) {
  static constexpr auto kOnesThenZeros = [] {
    std::array<char, 2 * Words::kReadable> bytes{};
    std::fill_n(bytes.begin(), Words::kReadable, '\xff');
    return bytes;
  }();
  if (word.size() > Words::kReadable) return XXH3_64bits(word.data(), word.size());
  const char* mask = &kOnesThenZeros[Words::kReadable - word.size()];
  const uint64_t low = load_eight(word.data()) & load_eight(mask);
  const uint64_t high = load_eight(word.data() + sizeof low) & load_eight(mask + sizeof low);
  const __uint128_t product = __uint128_t{low ^ 0xa0761d6478bd642f} * (high ^ 0xe7037ed1a0b428db);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

}  // namespace

Wording::Wording(Words folded_words, std::optional<Words> readable_words)
    : folded(std::move(folded_words)), readable(std::move(readable_words)), hashes(folded.size()) {
  size_t index = 0;
  for (uint64_t& hash : hashes) hash = hash_of_word(folded[index++]);
}

Wording::Wording(std::string_view text, bool wants_readable)
    : Wording(Words(fold(text)),
              wants_readable ? std::optional<Words>(fold(text, Folding::readable)) : std::nullopt) {}

}  // namespace nbmilter
