#pragma once

#include <array>
#include <cstdint>

#include "core/mail/message.h"

namespace nbmilter {

// A MinHash of what a message says, by which its near copies are known. It is stored with each correction, so
// a change to it makes the corrections so far match by their sender alone.
struct Likeness {
  static constexpr size_t kBins = 32;
  static constexpr size_t kBands = 8;

  static Likeness of(const Message& message);

  // About the share of their pairs of words that the two messages have in common. 0 if either says too
  // little.
  double similarity(const Likeness& other) const;
  bool is_near(const Likeness& other) const { return similarity(other) >= 0.7; }

  // Near copies are all but sure to agree in one of these. 0 stands for none.
  std::array<uint32_t, kBands> bands() const;

  std::array<uint8_t, kBins> bins{};  // 0 if no pair fell into it
};

}  // namespace nbmilter
