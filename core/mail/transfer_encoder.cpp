#include "core/mail/transfer_encoder.h"

#include <fmt/format.h>

namespace nbmilter {
namespace {

constexpr size_t kBase64LineBytes = 57;
constexpr size_t kQuotedLineSize = 73;

void append_base64_line(std::string& encoded, std::string_view bytes) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t index = 0; index < 3; ++index)
      bits = bits << 8 | (index < group.size() ? static_cast<uint8_t>(group[index]) : 0U);
    for (size_t index = 0; index < 4; ++index)
      encoded += index <= group.size() ? kAlphabet[bits >> (18 - 6 * index) & 63] : '=';
  }
  encoded += '\n';
}

// A dash is escaped where it could start a delimiter.
std::string quoted_printable(std::string_view text) {
  std::string encoded;
  size_t line_start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c != '\n' && encoded.size() - line_start >= kQuotedLineSize)
      line_start = encoded.append("=\n").size();
    const bool is_plain = c == '\n' || (c == ' ' ? text[at + 1] != '\n' : c > ' ' && c < 0x7f && c != '=');
    if (is_plain && (c != '-' || encoded.size() > line_start)) {
      encoded += c;
    } else {
      encoded += fmt::format("={:02X}", static_cast<uint8_t>(c));
    }
    if (c == '\n') line_start = encoded.size();
  }
  return encoded;
}

}  // namespace

std::string transfer_encoded(std::string_view text, TransferEncoding encoding) {
  if (encoding == TransferEncoding::none) return std::string(text);
  if (encoding == TransferEncoding::quoted_printable) return quoted_printable(text);
  std::string encoded;
  for (size_t at = 0; at < text.size(); at += kBase64LineBytes)
    append_base64_line(encoded, text.substr(at, kBase64LineBytes));
  return encoded;
}

size_t bytes_that_fit(size_t room, TransferEncoding encoding) {
  if (encoding == TransferEncoding::none) return room;
  return room / 77 * (encoding == TransferEncoding::base64 ? kBase64LineBytes : 24);
}

}  // namespace nbmilter
