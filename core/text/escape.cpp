#include "core/text/escape.h"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <nlohmann/json.hpp>

#include "core/text/ascii.h"
#include "core/text/utf8.h"

namespace nbmilter {

std::string printable(std::string_view text) {
  constexpr uint32_t kUnprintable = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK;
  std::string shown;
  for (size_t at = 0; at < text.size();) {
    if (is_printable_ascii(text[at])) {
      shown += text[at++];
      continue;
    }
    const size_t start = at;
    const UChar32 character = next_character(text, at);
    const std::string_view bytes = text.substr(start, at - start);
    if (character >= 0 && (U_GET_GC_MASK(character) & kUnprintable) == 0) {
      shown += bytes;
    } else {
      for (const char byte : bytes) shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return shown;
}

std::string json_string(std::string_view text) {
  const auto is_plain = [](char c) { return is_printable_ascii(c) && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return fmt::format("\"{}\"", text);
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) { return is_alphanumeric(c) || std::string_view("@._+-/").contains(c); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : printable(text)) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

std::string html_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (!std::string_view("<>&\"'").contains(c)) {
      escaped += c;
    } else {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return escaped;
}

std::string_view utf8_prefix(std::string_view text, size_t size) {
  if (text.size() <= size) return text;
  while (size > 0 && U8_IS_TRAIL(text[size])) --size;
  return text.substr(0, size);
}

}  // namespace nbmilter
