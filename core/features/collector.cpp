#include "core/features/collector.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/text/blocks.h"
#include "core/text/fold.h"

namespace nbmilter {
namespace {

uint64_t hash_of_text(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

// XXH3 branches on the length, which costs more than hashing a short word does.
[[gnu::always_inline]] inline uint64_t hash_of_word(std::string_view word) {
  if (word.size() > Words::kReadable) return hash_of_text(word);
  constexpr Block kPositions = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const Block bytes =
      load_block(word.data()) & std::bit_cast<Block>(kPositions < static_cast<uint8_t>(word.size()));
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(bytes);
  const __uint128_t product = __uint128_t{low ^ 0xa0761d6478bd642f} * (high ^ 0xe7037ed1a0b428db);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

uint64_t salt_of(size_t channel, const Scope& scope) {
  return (channel + 1) * 0xd6e8feb86659fd93 + scope.hash;
}

Feature feature_of(uint64_t hash, uint64_t salt) {
  return static_cast<Feature>((hash + salt) * 0x9e3779b97f4a7c15 >> 32);
}

// Text with stray marks can split differently when it is folded for showing.
std::string shown_word(const Collector::Wording& wording, size_t index) {
  const bool lines_up = wording.readable && wording.readable->size() == wording.folded.size();
  return std::string(lines_up ? (*wording.readable)[index] : wording.folded[index]);
}

}  // namespace

std::vector<Feature> word_features(const Words& words) {
  const uint64_t salt = salt_of(static_cast<size_t>(Channel::words), "");
  std::vector<Feature> features(words.size());
  for (size_t index = 0; index < words.size(); ++index)
    features[index] = feature_of(hash_of_word(words[index]), salt);
  return features;
}

Collector::Collector(std::vector<std::string>* names) : names_(names) {
  features_.all.reserve(kMaxPerChannel);
}

Collector::Wording Collector::split(std::string_view text) const {
  Wording wording{Words(fold(text)), std::nullopt};
  if (names_ != nullptr) wording.readable.emplace(fold(text, Folding::readable));
  return wording;
}

Collector::Wording Collector::split_name(std::string name) const {
  for (char& c : name) c = c == '.' || c == '-' || c == '_' ? ' ' : c;
  return split(name);
}

// No branch depends on whether a feature is new, since that cannot be predicted. About one feature in two
// hundred is taken for a repeat, always the same ones for the same message.
template <class Hash, class Name>
void Collector::add_each(size_t count, const Scope& scope, Hash hash_at, Name name_at) {
  const uint64_t salt = salt_of(channel_, scope);
  const bool wants_names = names_ != nullptr;
  size_t kept = count_;
  count = std::min(count, kMaxPerChannel - kept);
  for (size_t index = 0; index < count; ++index) {
    const Feature feature = feature_of(hash_at(index), salt);
    uint32_t& seen = seen_[feature % kSeenBits / 32];
    const uint32_t is_new = ~seen >> feature % 32 & 1;
    seen |= uint32_t{1} << feature % 32;
    pending_[kept] = feature;
    kept += is_new;
    if (wants_names) [[unlikely]] {
      if (is_new != 0) names_->push_back(scope.describe(name_at(index)));
    }
  }
  count_ = kept;
}

std::string Scope::describe(std::string_view text) const {
  std::string shown(name);
  if (!name.empty() && !text.empty()) shown += verb.empty() ? ": " : " " + std::string(verb) + " ";
  return shown.append(text);
}

void Collector::begin(Channel channel) {
  end_channel();
  channel_ = static_cast<size_t>(channel);
}

void Collector::add(const Scope& scope, std::string_view text) {
  add_each(
      1, scope, [&](size_t) { return hash_of_text(text); }, [&](size_t) { return text; });
}

void Collector::add_count(const Scope& scope, uint64_t count) {
  add(scope, std::to_string(std::bit_floor(count)) + (count > 1 ? "+" : ""));
}

void Collector::add_words(const Scope& scope, const Wording& wording, size_t most, size_t first) {
  add_each(
      std::min(most, wording.folded.size() - first), scope,
      [&](size_t index) { return hash_of_word(wording.folded[first + index]); },
      [&](size_t index) { return shown_word(wording, first + index); });
}

void Collector::add_pairs(const Wording& wording, size_t most) {
  const Words& words = wording.folded;
  if (words.size() == 0) return;
  uint64_t hash = hash_of_word(words[0]);
  const auto hash_at = [&](size_t index) {
    const uint64_t first = std::exchange(hash, hash_of_word(words[index + 1]));
    return std::rotl(first, 21) ^ hash;
  };
  add_each(std::min(most, words.size()) - 1, "", hash_at,
           [&](size_t index) { return shown_word(wording, index) + " " + shown_word(wording, index + 1); });
}

void Collector::add_grams(std::string_view text) {
  constexpr size_t kSize = sizeof(uint32_t);
  if (text.size() < kSize) return;
  const auto hash_at = [text](size_t index) {
    uint32_t gram = 0;
    std::memcpy(&gram, text.data() + index, kSize);
    return uint64_t{gram};
  };
  add_each(text.size() - kSize + 1, "", hash_at, [text](size_t index) { return text.substr(index, kSize); });
}

Features Collector::finish() {
  end_channel();
  return std::move(features_);
}

void Collector::end_channel() {
  const auto channel = std::span(pending_).first(std::exchange(count_, 0));
  features_.bare_sizes[channel_] =
      static_cast<uint32_t>(std::exchange(bare_size_, {}).value_or(channel.size()));
  features_.all.insert(features_.all.end(), channel.begin(), channel.end());
  std::ranges::fill(std::span(features_.starts).subspan(channel_ + 1),
                    static_cast<uint32_t>(features_.all.size()));
  for (const Feature feature : channel) seen_[feature % kSeenBits / 32] = 0;
}

}  // namespace nbmilter
