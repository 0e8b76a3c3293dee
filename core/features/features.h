#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/mail/message.h"

namespace nbmilter {

// Each channel is weighed by itself, so that a long body cannot drown the header.
enum class Channel : uint8_t {
  words,
  word_pairs,
  text_grams,
  subject,
  links,
  markup,
  unshown_parts,
  header_words,
  header_grams,
  form,
  arrival
};
inline constexpr size_t kChannels = 11;
inline constexpr std::array<std::string_view, kChannels> kChannelNames = {
    "words",         "word pairs",   "text 4-grams",   "subject", "links",  "markup",
    "unshown parts", "header words", "header 4-grams", "form",    "arrival"};

// A hash of the feature and its channel.
using Feature = uint32_t;

// The distinct features of a message, channel after channel.
struct Features {
  std::span<const Feature> in(size_t channel) const {
    return std::span(all).subspan(starts[channel], starts[channel + 1] - starts[channel]);
  }
  // Without the extras, which come last: what a sender is free to add, such as a list's fields.
  std::span<const Feature> bare_in(size_t channel) const { return in(channel).first(bare_sizes[channel]); }

  std::vector<Feature> all;
  std::array<uint32_t, kChannels + 1> starts{};
  std::array<uint32_t, kChannels> bare_sizes{};
};

// Some of a message's words, folded in both ways.
struct Passage {
  std::string folded;
  std::string readable;  // empty unless it was asked for
};

struct SampledMessage;

// In each of these, `names` gets a readable name for each feature if it is given.

Features extract_features(const SampledMessage& sampled, std::vector<std::string>* names = nullptr);
Features extract_features(const Message& message, std::vector<std::string>* names = nullptr);
// The channels before `links`, with the passage in place of the message's text.
Features passage_features(const Message& message, const Passage& passage,
                          std::vector<std::string>* names = nullptr);

}  // namespace nbmilter
