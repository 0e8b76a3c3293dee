#pragma once

#include <netinet/in.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace nbmilter {

// IPv4 is held as ::ffff:A.B.C.D, which is also how a dual-stack MTA may report it.
using IpAddress = std::array<uint8_t, 16>;

IpAddress ip_address(in_addr ipv4);
std::string text_of(const IpAddress& address);
std::optional<IpAddress> parse_ip_address(std::string_view text);

struct Network {
  IpAddress base{};
  unsigned prefix = 128;

  // Takes 192.0.2.7, 192.0.2.0/24, 2001:db8::/32 and Postfix's [2001:db8::]/32. Throws std::invalid_argument.
  static Network parse(std::string_view text);

  bool contains(const IpAddress& address) const;
  std::string text() const;
};

}  // namespace nbmilter
