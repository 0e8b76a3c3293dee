#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "core/text/utf8.h"

namespace nbmilter {

// Each target defines this.
void fuzz(std::string_view input);

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", what);
  std::abort();
}

inline bool is_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    if (next_character(text, at) < 0) return false;
  }
  return true;
}

// Calls `feed` with pieces whose size the input itself decides.
template <class Feed>
void feed_in_pieces(std::string_view input, Feed feed) {
  const size_t size = input.size() % 13 + 1;
  for (size_t at = 0; at < input.size(); at += size) feed(input.substr(at, size));
}

}  // namespace nbmilter

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one file
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  nbmilter::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
