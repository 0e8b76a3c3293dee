#include "config/network.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "config/number.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr IpAddress kIpv4Base = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
constexpr unsigned kIpv4Prefix = 96;

IpAddress masked(IpAddress address, unsigned prefix) {
  for (uint8_t& byte : address) {
    const unsigned kept = std::min(prefix, 8U);
    byte &= 0xff00U >> kept;
    prefix -= kept;
  }
  return address;
}

bool is_ipv4(const IpAddress& address) {
  return masked(address, kIpv4Prefix) == kIpv4Base;
}

}  // namespace

IpAddress ip_address(in_addr ipv4) {
  IpAddress address = kIpv4Base;
  std::memcpy(&address[kIpv4Prefix / 8], &ipv4, sizeof ipv4);
  return address;
}

std::string text_of(const IpAddress& address) {
  const bool ipv4 = is_ipv4(address);
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(ipv4 ? AF_INET : AF_INET6, &address[ipv4 ? kIpv4Prefix / 8 : 0], text.data(), text.size());
  return text.data();
}

std::optional<IpAddress> parse_ip_address(std::string_view text) {
  const std::string terminated(text);
  if (in_addr ipv4{}; inet_pton(AF_INET, terminated.c_str(), &ipv4) == 1) return ip_address(ipv4);
  if (IpAddress ipv6{}; inet_pton(AF_INET6, terminated.c_str(), ipv6.data()) == 1) return ipv6;
  return std::nullopt;
}

Network Network::parse(std::string_view text) {
  const bool has_length = text.find('/') != std::string_view::npos;
  std::string_view host = take_until(text, '/');
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const auto address = parse_ip_address(host);
  const unsigned bits = host.find(':') == std::string_view::npos ? 32 : 128;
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

bool Network::contains(const IpAddress& address) const {
  return masked(address, prefix) == base;
}

std::string Network::text() const {
  return fmt::format("{}/{}", text_of(base), prefix - (is_ipv4(base) ? kIpv4Prefix : 0));
}

}  // namespace nbmilter
