#pragma once

#include <string>
#include <string_view>

#include "core/mail/ip_address.h"

namespace nbmilter {

struct Network {
  IpAddress base{};
  unsigned prefix = 128;

  // Takes 192.0.2.7, 192.0.2.0/24, 2001:db8::/32 and Postfix's [2001:db8::]/32. Throws std::invalid_argument.
  static Network parse(std::string_view text);

  bool contains(const IpAddress& address) const;
  std::string text() const;
};

}  // namespace nbmilter
