#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/features/features.h"

namespace nbmilter {

// What a feature says of its text, such as the header field that a word is from.
struct Scope {
  constexpr Scope(std::string_view scope_name, std::string_view shown_verb = {})
      : name(scope_name), verb(shown_verb), hash(0xcbf29ce484222325 + verb.size()) {
    for (const char c : name) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  }
  consteval Scope(const char* scope_name) : Scope(std::string_view(scope_name)) {}

  std::string_view name;
  std::string_view verb;  // joins the name and the text when they are shown; a colon if empty
  uint64_t hash;
};

// Hashes features into a Features, dropping repeats. It builds no string unless names are wanted.
class Collector {
 public:
  explicit Collector(std::vector<std::string>* names) : names_(names) {}

  // Channels are begun in their order, each once.
  void begin(Channel channel);
  void add(const Scope& scope, std::string_view text) {
    if (keep(hash_of(text) + scope.hash) && names_ != nullptr) name(scope, text);
  }
  // By powers of two.
  void add_count(const Scope& scope, uint64_t count);
  // The folded words among the first `most` of `text`, and the pairs among the first `most_paired`.
  void add_words(const Scope& scope, std::string_view text, size_t most, size_t most_paired = 0);
  // Every run of four bytes.
  void add_grams(std::string_view text);
  Features finish();

 private:
  static constexpr size_t kMaxPerChannel = 4096;
  static constexpr size_t kSeenBits = 1 << 17;

  static uint64_t hash_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

  // True if it is new. No branch depends on that, since it cannot be predicted. About one feature in a
  // hundred is taken for a repeat, always the same ones for the same message.
  bool keep(uint64_t hash) {
    const auto feature = static_cast<Feature>((hash + salt_) * 0x9e3779b97f4a7c15 >> 32);
    uint64_t& seen = seen_[feature % kSeenBits / 64];
    const uint64_t bit = uint64_t{1} << feature % 64;
    const bool is_new = ((seen & bit) == 0) & (count_ < kMaxPerChannel);
    seen |= bit;
    pending_[count_] = feature;
    count_ += is_new ? 1 : 0;
    return is_new;
  }
  void name(const Scope& scope, std::string_view text);
  void end_channel();

  std::vector<std::string>* names_;
  Features features_;
  uint64_t salt_ = 0;
  size_t count_ = 0;
  std::array<Feature, kMaxPerChannel + 1> pending_;
  std::array<uint64_t, kSeenBits / 64> seen_{};
};

}  // namespace nbmilter
