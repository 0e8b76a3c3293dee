#pragma once

#include <array>
#include <string_view>

#include "core/text/ascii.h"

namespace nbmilter {

// Splits folded text into words: runs of letters and digits, with any apostrophe, hyphen, full stop or
// underscore that stands between two of them. '$', '%' and '!' are words too.
class Words {
 public:
  explicit Words(std::string_view folded) : at_(folded.data()), end_(at_ + folded.size()) {}

  // Empty at the end.
  std::string_view next() {
    const char* at = at_;
    while (at != end_ && kind_of(*at) < kSign) ++at;
    const char* start = at;
    if (at != end_ && kind_of(*at++) == kLetter) {
      while (true) {
        while (at != end_ && kind_of(*at) == kLetter) ++at;
        if (end_ - at < 2 || kind_of(*at) != kJoiner || kind_of(at[1]) != kLetter) break;
        at += 2;
      }
    }
    at_ = at;
    return {start, at};
  }

 private:
  enum Kind : uint8_t { kGap, kJoiner, kSign, kLetter };

  static constexpr std::array<Kind, 256> kKinds = [] {
    std::array<Kind, 256> kinds{};
    for (size_t byte = 0; byte < kinds.size(); ++byte) {
      if (byte >= 0x80 || is_alphanumeric(static_cast<char>(byte))) kinds[byte] = kLetter;
    }
    for (const char c : std::string_view("'-._")) kinds[static_cast<uint8_t>(c)] = kJoiner;
    for (const char c : std::string_view("$%!")) kinds[static_cast<uint8_t>(c)] = kSign;
    return kinds;
  }();

  static Kind kind_of(char c) { return kKinds[static_cast<uint8_t>(c)]; }

  const char* at_;
  const char* end_;
};

}  // namespace nbmilter
