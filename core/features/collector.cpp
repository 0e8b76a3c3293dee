#include "core/features/collector.h"

#include <bit>
#include <cstring>

#include "core/text/fold.h"
#include "core/text/words.h"

namespace nbmilter {

void Collector::begin(Channel channel) {
  end_channel();
  features_.starts[static_cast<size_t>(channel)] = static_cast<uint32_t>(features_.all.size());
  salt_ = (static_cast<uint64_t>(channel) + 1) * 0xd6e8feb86659fd93;
}

void Collector::add_count(const Scope& scope, uint64_t count) {
  add(scope, std::to_string(std::bit_floor(count)) + (count > 1 ? "+" : ""));
}

void Collector::add_words(const Scope& scope, std::string_view text, size_t most, size_t most_paired) {
  const std::string folded = fold(text);
  const std::string readable = names_ != nullptr ? fold(text, Folding::readable) : "";
  Words words(folded);
  Words readable_words(readable);
  uint64_t previous_hash = 0;
  std::string_view shown;
  for (size_t count = 0; count < std::max(most, most_paired); ++count) {
    const std::string_view word = words.next();
    if (word.empty()) return;
    const std::string_view previous_shown = shown;
    if (names_ != nullptr) shown = readable_words.next();
    const uint64_t hash = hash_of(word) + scope.hash;
    if (count < most && keep(hash) && names_ != nullptr) name(scope, shown);
    if (count > 0 && count < most_paired && keep(std::rotl(previous_hash, 21) ^ hash) && names_ != nullptr) {
      name(scope, std::string(previous_shown).append(" ").append(shown));
    }
    previous_hash = hash;
  }
}

void Collector::add_grams(std::string_view text) {
  for (size_t at = 0; at + 4 <= text.size(); ++at) {
    uint32_t gram = 0;
    std::memcpy(&gram, text.data() + at, sizeof gram);
    if (keep(gram * 0x100000001ULL) && names_ != nullptr) name("", text.substr(at, 4));
  }
}

Features Collector::finish() {
  end_channel();
  features_.starts.back() = static_cast<uint32_t>(features_.all.size());
  return std::move(features_);
}

void Collector::name(const Scope& scope, std::string_view text) {
  std::string& name = names_->emplace_back(scope.name);
  if (!name.empty() && !text.empty()) name += scope.verb.empty() ? ": " : " " + std::string(scope.verb) + " ";
  name += text;
}

void Collector::end_channel() {
  if (features_.all.empty()) features_.all.reserve(2 * kMaxPerChannel);
  features_.all.insert(features_.all.end(), pending_.begin(),
                       pending_.begin() + static_cast<ptrdiff_t>(count_));
  if (count_ > 0) seen_.fill(0);
  count_ = 0;
}

}  // namespace nbmilter
