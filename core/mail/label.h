#pragma once

#include <cstdint>
#include <string_view>

namespace nbmilter {

enum class Label : uint8_t { ham, spam };

constexpr std::string_view name_of(Label label) {
  return label == Label::spam ? "spam" : "ham";
}

}  // namespace nbmilter
