#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/features/features.h"
#include "core/features/wording.h"

namespace nbmilter {

// What a feature says of its text, such as the header field that a word is from.
struct Scope {
  constexpr Scope(std::string_view scope_name, std::string_view shown_verb = {})
      : name(scope_name), verb(shown_verb), hash(0xcbf29ce484222325 + verb.size()) {
    for (const char c : name) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  }
  consteval Scope(const char* scope_name) : Scope(std::string_view(scope_name)) {}

  std::string describe(std::string_view text) const;

  std::string_view name;
  std::string_view verb;  // joins the name and the text when they are shown; a colon if empty
  uint64_t hash;
};

// What each of the words is in the channel of words, repeats included.
std::vector<Feature> word_features(const Wording& wording);

// Hashes features into a Features, dropping repeats. It builds no name unless names are wanted.
class Collector {
 public:
  explicit Collector(std::vector<std::string>* names);

  Wording split(std::string_view text) const;
  // For the name of a host or file, where dots, hyphens and underscores part words.
  Wording split_name(std::string name) const;

  // Channels are begun in their order, each at most once.
  void begin(Channel channel);
  // The rest of this channel is no part of the bare header.
  void begin_extras() { bare_size_ = count_; }
  void add(const Scope& scope, std::string_view text);
  // By powers of two.
  void add_count(const Scope& scope, uint64_t count);
  // These two take up to `most` words.
  void add_words(const Scope& scope, const Wording& wording, size_t most, size_t first = 0);
  void add_pairs(const Wording& wording, size_t most);
  // Every run of four bytes.
  void add_grams(std::string_view text);
  Features finish();

 private:
  static constexpr size_t kMaxPerChannel = 4096;
  static constexpr size_t kSeenBits = 1 << 17;

  template <class Hash, class Name>
  void add_each(size_t count, const Scope& scope, Hash hash_at, Name name_at);
  void end_channel();

  std::vector<std::string>* names_;
  Features features_;
  size_t channel_ = 0;
  size_t count_ = 0;
  std::optional<size_t> bare_size_;
  std::array<Feature, kMaxPerChannel> pending_;
  std::array<uint32_t, kSeenBits / 32> seen_{};
};

}  // namespace nbmilter
