// Builds small messages for the tests.
#pragma once

#include <string>
#include <vector>

#include "core/mail/excerpter.h"
#include "core/mail/message.h"

namespace nbmilter {

inline std::string multipart(const std::vector<std::string>& parts, const std::string& subtype = "mixed",
                             const std::string& boundary = "b") {
  std::string message = "Content-Type: multipart/" + subtype + "; boundary=\"" + boundary + "\"\n\n";
  for (const std::string& part : parts)
    message.append("--").append(boundary).append("\n").append(part) += '\n';
  return message + "--" + boundary + "--\n";
}

inline std::string base64(std::string_view bytes) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
    const auto byte = [&](size_t at) { return at < bytes.size() ? static_cast<uint8_t>(bytes[at]) : 0; };
    text += kAlphabet[(byte(bit / 8) << 8 | byte(bit / 8 + 1)) >> (10 - bit % 8) & 63];
    if (text.size() % 77 == 76) text += '\n';
  }
  return text + std::string((3 - bytes.size() % 3) % 3, '=') + "\n";
}

inline std::string repeated(std::string_view piece, size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

// Keeps a message's record alive beside it.
struct Read {
  explicit Read(std::string_view bytes) : record(make_record(bytes)), message(read_message(record)) {}
  Read(const Read&) = delete;

  Record record;
  Message message;
};

inline std::string text_of(std::string_view bytes) {
  return Read(bytes).message.text();
}

}  // namespace nbmilter
