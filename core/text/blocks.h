// Sixteen bytes at a time, in the compiler's vector types, which every x86-64 and arm64 processor has.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace nbmilter {

using Block [[gnu::vector_size(16)]] = uint8_t;
// What comparing blocks gives: all ones in each byte where it holds.
using Mask = decltype(Block{} == 1);

inline Block load_block(const char* bytes) {
  Block block;
  std::memcpy(&block, bytes, sizeof block);
  return block;
}

inline bool any_of(Mask mask) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(mask);
  return (halves[0] | halves[1]) != 0;
}

// Bit N is set if byte N is.
inline uint64_t bits_of(Mask mask) {
  const auto gather = [](uint64_t half) { return (half & 0x8040201008040201) * 0x0101010101010101 >> 56; };
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(mask);
  return gather(halves[0]) | gather(halves[1]) << 8;
}

}  // namespace nbmilter
