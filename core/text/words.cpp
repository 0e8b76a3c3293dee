#include "core/text/words.h"

#include <bit>

#include "core/text/blocks.h"

namespace nbmilter {
namespace {

Mask letters_in(Block bytes) {
  return (bytes >= 0x80) | (bytes - 'a' <= 'z' - 'a') | (bytes - '0' <= '9' - '0') | (bytes == '$') |
         (bytes == '%') | (bytes == '!');
}

Mask joiners_in(Block bytes) {
  return (bytes == '\'') | (bytes == '-') | (bytes == '.') | (bytes == '_');
}

}  // namespace

// Finds the edges of 64 bytes at a time as bits, which spares two branches a word that cannot be predicted.
Words::Words(std::string folded)
    : text_size_(folded.size()),
      text_(std::move(folded)),
      edges_(std::make_unique_for_overwrite<uint32_t[]>(text_.size() + 2)) {
  constexpr size_t kStride = 64;

  text_.append(kStride + kReadable, ' ');
  uint64_t letter_before = 0;
  uint64_t word_before = 0;
  for (size_t start = 0; start <= text_size_; start += kStride) {
    uint64_t letters = 0;
    uint64_t joiners = 0;
    for (size_t offset = 0; offset < kStride; offset += sizeof(Block)) {
      const Block bytes = load_block(&text_[start + offset]);
      letters |= bits_of(letters_in(bytes)) << offset;
      joiners |= bits_of(joiners_in(bytes)) << offset;
    }
    const uint64_t letter_after = bits_of(letters_in(load_block(&text_[start + kStride]))) << (kStride - 1);
    const uint64_t in_word =
        letters | (joiners & (letters << 1 | letter_before) & (letters >> 1 | letter_after));
    for (uint64_t edges = in_word ^ (in_word << 1 | word_before); edges != 0; edges &= edges - 1) {
      edges_[edge_count_++] = static_cast<uint32_t>(start) + static_cast<uint32_t>(std::countr_zero(edges));
    }
    letter_before = letters >> (kStride - 1);
    word_before = in_word >> (kStride - 1);
  }
}

}  // namespace nbmilter
