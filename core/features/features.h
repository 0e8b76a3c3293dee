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
  header_words,
  header_grams,
  form
};
inline constexpr size_t kChannels = 9;
inline constexpr std::array<std::string_view, kChannels> kChannelNames = {
    "words",  "word pairs",   "text 4-grams",   "subject", "links",
    "markup", "header words", "header 4-grams", "form"};

// A hash of the feature and its channel.
using Feature = uint32_t;

// The distinct features of a message, channel after channel.
struct Features {
  std::span<const Feature> in(size_t channel) const {
    return std::span(all).subspan(starts[channel], starts[channel + 1] - starts[channel]);
  }

  std::vector<Feature> all;
  std::array<uint32_t, kChannels + 1> starts{};
};

// If `names` is given, it gets a readable name for each feature.
Features extract_features(const Message& message, std::vector<std::string>* names = nullptr);

}  // namespace nbmilter
