#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace nbmilter {

// Where a milter listens: a host and port, or a path.
struct SocketAddress {
  std::string host;
  uint16_t port = 0;
  std::filesystem::path path;

  // Takes Postfix's and Sendmail's spellings. Throws std::invalid_argument.
  static SocketAddress parse(std::string_view text);

  bool is_unix() const { return !path.empty(); }
  // In Postfix's spelling.
  std::string text() const;
};

}  // namespace nbmilter
