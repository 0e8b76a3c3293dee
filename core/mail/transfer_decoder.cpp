#include "core/mail/transfer_decoder.h"

#include <array>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr uint8_t kNotBase64 = 0xff;
constexpr auto kBase64Values = [] {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<uint8_t, 256> values{};
  values.fill(kNotBase64);
  for (size_t value = 0; value < kAlphabet.size(); ++value) {
    values[static_cast<uint8_t>(kAlphabet[value])] = static_cast<uint8_t>(value);
  }
  return values;
}();

// '=' and the blanks that may follow it before a soft line break.
constexpr size_t kMaxEscape = 80;

uint32_t base64_value(char c) {
  return kBase64Values[static_cast<uint8_t>(c)];
}

}  // namespace

void TransferDecoder::restart(TransferEncoding encoding) {
  encoding_ = encoding;
  bit_count_ = 0;
  escape_.clear();
}

std::string_view TransferDecoder::decode(std::string_view bytes) {
  if (encoding_ == TransferEncoding::none) return bytes;
  decoded_.resize(std::max(decoded_.size(), bytes.size() + kMaxEscape));
  char* start = decoded_.data();
  return {start, encoding_ == TransferEncoding::base64 ? decode_base64(bytes, start)
                                                       : decode_quoted_printable(bytes, start)};
}

char* TransferDecoder::decode_base64(std::string_view bytes, char* out) {
  for (size_t at = 0; at < bytes.size(); ++at) {
    for (; bit_count_ == 0 && at + 4 < bytes.size(); at += 4) {
      const std::array group = {base64_value(bytes[at]), base64_value(bytes[at + 1]),
                                base64_value(bytes[at + 2]), base64_value(bytes[at + 3])};
      if ((group[0] | group[1] | group[2] | group[3]) == kNotBase64) break;
      *out++ = static_cast<char>(group[0] << 2 | group[1] >> 4);
      *out++ = static_cast<char>(group[1] << 4 | group[2] >> 2);
      *out++ = static_cast<char>(group[2] << 6 | group[3]);
    }
    const uint32_t value = base64_value(bytes[at]);
    if (bytes[at] == '=') bit_count_ = 0;
    if (value == kNotBase64) continue;
    bits_ = bits_ << 6 | value;
    bit_count_ += 6;
    if (bit_count_ < 8) continue;
    bit_count_ -= 8;
    *out++ = static_cast<char>(bits_ >> bit_count_);
  }
  return out;
}

char* TransferDecoder::decode_quoted_printable(std::string_view bytes, char* out) {
  while (!bytes.empty()) {
    const char c = bytes.front();
    if (escape_.empty()) {
      const std::string_view plain = c == '=' ? "" : bytes.substr(0, bytes.find('='));
      out = std::ranges::copy(plain, out).out;
      if (plain.size() == bytes.size()) break;
      bytes.remove_prefix(plain.size() + 1);
      escape_ += '=';
      continue;
    }
    const int high_digit = escape_.size() == 2 ? hex_value(escape_[1]) : -1;
    if (high_digit >= 0 && hex_value(c) >= 0) {
      *out++ = static_cast<char>(high_digit * 16 + hex_value(c));
      escape_.clear();
    } else if (high_digit < 0 && c == '\n') {
      escape_.clear();
    } else if ((escape_.size() == 1 && hex_value(c) >= 0) ||
               (high_digit < 0 && is_space(c) && escape_.size() < kMaxEscape)) {
      escape_ += c;
    } else {
      out = std::ranges::copy(escape_, out).out;
      escape_.clear();
      continue;  // `c` may open the next escape
    }
    bytes.remove_prefix(1);
  }
  return out;
}

}  // namespace nbmilter
