// The %XX escapes of URLs and of RFC 2231.
#pragma once

#include <string>
#include <string_view>

#include "core/text/ascii.h"

namespace nbmilter {

inline bool starts_percent_escape(std::string_view text) {
  return text.size() >= 3 && text[0] == '%' && hex_value(text[1]) >= 0 && hex_value(text[2]) >= 0;
}

inline std::string percent_decoded(std::string_view text) {
  if (!text.contains('%')) return std::string(text);
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    if (starts_percent_escape(text.substr(at))) {
      bytes += static_cast<char>(hex_value(text[at + 1]) * 16 + hex_value(text[at + 2]));
      at += 2;
    } else {
      bytes += text[at];
    }
  }
  return bytes;
}

inline std::string percent_encoded(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    text += is_alphanumeric(c) ? std::string{c} : std::string{'%', kDigits[byte / 16], kDigits[byte % 16]};
  }
  return text;
}

}  // namespace nbmilter
