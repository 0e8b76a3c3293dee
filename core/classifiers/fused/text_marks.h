// Tags and banners, as runs of bytes, so that they may be in any script and have parts that vary.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace nbmilter::fused {

using Hashes = std::unordered_set<uint64_t>;

struct TextMark {
  size_t run;    // its length
  size_t gap;    // between two marked runs, this much is a part that varies, such as a score
  size_t reach;  // how far from an end of the text it may begin
};
inline constexpr TextMark kTag = {5, 4, 8};
inline constexpr TextMark kBanner = {20, 40, 1000};

// The hashes of the runs near the ends of a text.
std::vector<uint64_t> runs_in(std::string_view text, const TextMark& kind);

// Leaves out the words that lie in marked runs. Where little would be left, those are one campaign's own
// words, and they stay.
std::string without_runs(std::string_view text, const TextMark& kind, const Hashes& marked);

}  // namespace nbmilter::fused
