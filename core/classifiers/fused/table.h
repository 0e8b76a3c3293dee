// One channel's spam and ham table, laid out so that a feature costs one cache line.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "core/classifiers/fused/counts.h"
#include "core/features/features.h"
#include "core/text/blocks.h"

namespace nbmilter::fused {

inline constexpr size_t kBucketSlots = 8;
// With the spare bucket, a slot's number fits 16 bits. This is what bounds a model's size.
inline constexpr size_t kMaxBuckets = 8191;

inline constexpr size_t kWords = static_cast<size_t>(Channel::words);

using Slot = uint16_t;

struct alignas(64) Bucket {
  std::array<uint16_t, kBucketSlots> keys;  // 0 is free
  std::array<int16_t, kBucketSlots> weights;
  std::array<uint16_t, kBucketSlots> squares;
  std::array<int16_t, kBucketSlots> ratios;
};

inline uint16_t key_of(Feature feature) {
  return static_cast<uint16_t>(feature | 1);
}

// The last bucket is spare. It stays empty, and stands for every feature that the table lacks.
inline size_t bucket_of(Feature feature, size_t bucket_count) {
  return uint64_t{feature} * (bucket_count - 1) >> 32;
}
inline Slot unknown_slot(size_t bucket_count) {
  return static_cast<Slot>((bucket_count - 1) * kBucketSlots);
}

// GCC drops the call unless it is inlined, since it has no effect that a program can see.
[[gnu::always_inline]] inline void prefetch(std::span<const Bucket> table,
                                            std::span<const Feature> features) {
  for (const Feature feature : features) __builtin_prefetch(&table[bucket_of(feature, table.size())]);
}

struct Match {
  size_t lane;   // any lane if the bucket lacks the feature
  int32_t mask;  // all ones if it has it, and otherwise 0
};

// Has no branch, so the processor overlaps the cache misses of many features.
inline Match match_in(const Bucket& bucket, Feature feature) {
  using Keys [[gnu::vector_size(16)]] = uint16_t;
  const uint64_t equal = bits_of(std::bit_cast<Mask>(std::bit_cast<Keys>(bucket.keys) == key_of(feature)));
  return {static_cast<size_t>(std::countr_zero(equal | 1U << 15)) / 2, -static_cast<int32_t>(equal != 0)};
}

inline Slot find_slot(std::span<const Bucket> table, Feature feature) {
  const size_t bucket = bucket_of(feature, table.size());
  const auto [lane, mask] = match_in(table[bucket], feature);
  return static_cast<Slot>(((bucket * kBucketSlots + lane) & mask) | (unknown_slot(table.size()) & ~mask));
}

}  // namespace nbmilter::fused
