#include "config/network.h"

#include <fmt/format.h>

#include <stdexcept>

#include "config/number.h"
#include "core/text/ascii.h"

namespace nbmilter {

Network Network::parse(std::string_view text) {
  const bool has_length = text.contains('/');
  std::string_view host = take_until(text, '/');
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const auto address = parse_ip_address(host);
  const unsigned bits = host.contains(':') ? 128 : 32;
  const auto length = has_length ? parse_number<unsigned>(text) : bits;
  if (!address || !length || *length > bits) {
    throw std::invalid_argument("is not an address or network such as 192.0.2.0/24 or 2001:db8::/32");
  }
  const unsigned prefix = 128 - bits + *length;
  const Network network{masked(*address, prefix), prefix};
  if (network.base != *address) {
    throw std::invalid_argument(
        fmt::format("has host bits set; write {} for the network or {} for the host", network.text(), host));
  }
  return network;
}

std::optional<Network> Network::try_parse(std::string_view text) try {
  return parse(text);
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

bool Network::is_within(std::span<const Network> networks) const {
  return std::ranges::any_of(
      networks, [&](const Network& other) { return other.prefix <= prefix && other.contains(base); });
}

bool Network::contains(const IpAddress& address) const {
  return masked(address, prefix) == base;
}

std::string Network::text() const {
  return fmt::format("{}/{}", text_of(base), prefix - (is_ipv4(base) ? kIpv4Prefix : 0));
}

}  // namespace nbmilter
