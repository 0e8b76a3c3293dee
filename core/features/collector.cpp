#include "core/features/collector.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace nbmilter {
namespace {

uint64_t hash_of_text(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

uint64_t salt_of(size_t channel, const Scope& scope) {
  return (channel + 1) * 0xd6e8feb86659fd93 + scope.hash;
}

Feature feature_of(uint64_t hash, uint64_t salt) {
  return static_cast<Feature>((hash + salt) * 0x9e3779b97f4a7c15 >> 32);
}

}  // namespace

std::vector<Feature> word_features(const Wording& wording) {
  const uint64_t salt = salt_of(static_cast<size_t>(Channel::words), "");
  std::vector<Feature> features(wording.hashes.size());
  std::ranges::transform(wording.hashes, features.begin(),
                         [salt](uint64_t hash) { return feature_of(hash, salt); });
  return features;
}

Collector::Collector(std::vector<std::string>* names) : names_(names) {
  features_.all.reserve(kMaxPerChannel);
}

Wording Collector::split(std::string_view text) const {
  return {text, names_ != nullptr};
}

Wording Collector::split_name(std::string name) const {
  for (char& c : name) c = c == '.' || c == '-' || c == '_' ? ' ' : c;
  return split(name);
}

// No branch depends on whether a feature is new, since that cannot be predicted. About one feature in two
// hundred is taken for a repeat, always the same ones for the same message.
template <class Hash, class Name>
void Collector::add_each(size_t count, const Scope& scope, Hash hash_at, Name name_at) {
  const uint64_t salt = salt_of(channel_, scope);
  size_t kept = count_;
  count = std::min(count, kMaxPerChannel - kept);
  const auto add_at = [&](size_t index) {
    const Feature feature = feature_of(hash_at(index), salt);
    uint32_t& seen = seen_[feature % kSeenBits / 32];
    const uint32_t before = seen;
    seen |= uint32_t{1} << feature % 32;
    const bool is_new = seen != before;
    pending_[kept] = feature;
    kept += is_new ? 1 : 0;
    return is_new;
  };
  if (names_ == nullptr) [[likely]] {
    for (size_t index = 0; index < count; ++index) add_at(index);
  } else {
    for (size_t index = 0; index < count; ++index) {
      if (add_at(index)) names_->push_back(scope.describe(name_at(index)));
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
  add_each(1, scope, [&](size_t) { return hash_of_text(text); }, [&](size_t) { return text; });
}

void Collector::add_count(const Scope& scope, uint64_t count) {
  add(scope, std::to_string(std::bit_floor(count)) + (count > 1 ? "+" : ""));
}

void Collector::add_words(const Scope& scope, const Wording& wording, size_t most, size_t first) {
  const auto hashes = std::span(wording.hashes).subspan(first);
  add_each(
      std::min(most, hashes.size()), scope, [hashes](size_t index) { return hashes[index]; },
      [&](size_t index) { return wording.shown()[first + index]; });
}

void Collector::add_pairs(const Wording& wording, size_t most) {
  const std::span hashes(wording.hashes);
  if (hashes.empty()) return;
  const Words& shown = wording.shown();
  add_each(
      std::min(most, hashes.size()) - 1, "",
      [hashes](size_t index) { return std::rotl(hashes[index], 21) ^ hashes[index + 1]; },
      [&](size_t index) { return std::string(shown[index]).append(" ").append(shown[index + 1]); });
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
  constexpr size_t kQuickerToClearAll = 300;
  const auto channel = std::span(pending_).first(std::exchange(count_, 0));
  features_.bare_sizes[channel_] =
      static_cast<uint32_t>(std::exchange(bare_size_, {}).value_or(channel.size()));
  features_.all.insert(features_.all.end(), channel.begin(), channel.end());
  std::ranges::fill(std::span(features_.starts).subspan(channel_ + 1),
                    static_cast<uint32_t>(features_.all.size()));
  if (channel.size() > kQuickerToClearAll) {
    seen_.fill(0);
  } else {
    for (const Feature feature : channel) seen_[feature % kSeenBits / 32] = 0;
  }
}

}  // namespace nbmilter
