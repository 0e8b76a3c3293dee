// Sixteen bytes at a time, in the compiler's vector types, which every x86-64 and arm64 processor has.
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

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

// Bit N is set if byte N is.
inline uint64_t bits_of(Mask mask) {
#ifdef __SSE2__
  return static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(mask)));
#else
  const auto gather = [](uint64_t half) { return (half & 0x8040201008040201) * 0x0101010101010101 >> 56; };
  const auto halves = std::bit_cast<std::array<uint64_t, 2> >(mask);
  return gather(halves[0]) | gather(halves[1]) << 8;
#endif
}

inline bool any_of(Mask mask) {
  return bits_of(mask) != 0;
}

}  // namespace nbmilter
