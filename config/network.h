#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/mail/ip_address.h"

namespace nbmilter {

struct Network {
  IpAddress base{};
  unsigned prefix = 128;

  // Takes 192.0.2.7, 192.0.2.0/24, 2001:db8::/32 and Postfix's [2001:db8::]/32. Throws std::invalid_argument.
  static Network parse(std::string_view text);
  // Empty for any other text, such as a host's name.
  static std::optional<Network> try_parse(std::string_view text);

  bool contains(const IpAddress& address) const;
  // Whether one of `networks` holds all of this one.
  bool is_within(std::span<const Network> networks) const;
  std::string text() const;
};

}  // namespace nbmilter
