#include "core/judge/likeness.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/text/ascii.h"
#include "core/text/escape.h"
#include "core/text/fold.h"
#include "core/text/words.h"

namespace nbmilter {
namespace {

constexpr size_t kTextBytes = 2500;
constexpr size_t kFooterBytes = 1200;
constexpr size_t kFewestFilledBins = 8;
constexpr uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;

bool is_rule(std::string_view line) {
  return line == "--" || line.starts_with("-----") || line.starts_with("_____");
}

// Quotations, signatures and a list's footer are shared by messages that are otherwise unlike.
void append_own_words(std::string& sample, std::string_view text) {
  for (bool is_first = true; !text.empty() && sample.size() < kTextBytes; is_first = false) {
    const bool may_be_footer = !is_first && text.size() <= kFooterBytes;
    const std::string_view line = take_until(text, '\n');
    if (may_be_footer && is_rule(line)) return;
    if (!line.starts_with('>')) sample.append(utf8_prefix(line, kTextBytes - sample.size())) += ' ';
  }
}

}  // namespace

Likeness Likeness::of(const Message& message) {
  std::string sample;
  sample.reserve(kTextBytes + 1);
  sample.append(utf8_prefix(message.subject, 200)) += ' ';
  for (const Part& part : message.parts) {
    if (!part.is_outranked) append_own_words(sample, part.text);
  }
  const Words words(fold(sample));
  std::array<uint64_t, kBins> least;
  least.fill(UINT64_MAX);
  uint64_t previous = 0;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    // Amounts, dates and serial numbers differ from copy to copy.
    if (is_digit(word.front()) || is_digit(word.back())) continue;
    const uint64_t hash = XXH3_64bits(word.data(), word.size());
    const uint64_t pair = (std::rotl(std::exchange(previous, hash), 21) ^ hash) * kOddMultiplier;
    uint64_t& bin = least[(pair >> 32) % kBins];
    bin = std::min(bin, pair);
  }
  Likeness likeness;
  if (kBins - std::ranges::count(least, UINT64_MAX) < kFewestFilledBins) return likeness;
  for (size_t bin = 0; bin < kBins; ++bin) {
    if (least[bin] != UINT64_MAX) likeness.bins[bin] = static_cast<uint8_t>(1 + least[bin] % 255);
  }
  return likeness;
}

double Likeness::similarity(const Likeness& other) const {
  int filled = 0;
  int equal = 0;
  for (size_t bin = 0; bin < kBins; ++bin) {
    filled += (bins[bin] | other.bins[bin]) != 0 ? 1 : 0;
    equal += bins[bin] != 0 && bins[bin] == other.bins[bin] ? 1 : 0;
  }
  return filled == 0 ? 0 : static_cast<double>(equal) / filled;
}

std::array<uint32_t, Likeness::kBands> Likeness::bands() const {
  auto bands = std::bit_cast<std::array<uint32_t, kBands>>(bins);
  for (uint64_t band = 0; band < kBands; ++band) {
    if (bands[band] != 0)
      bands[band] = static_cast<uint32_t>((band << 32 | bands[band]) * kOddMultiplier >> 32) | 1;
  }
  return bands;
}

}  // namespace nbmilter
