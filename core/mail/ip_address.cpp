#include "core/mail/ip_address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>

namespace nbmilter {
namespace {

constexpr IpAddress kIpv4Base = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
constexpr size_t kIpv4Start = kIpv4Prefix / 8;

}  // namespace

IpAddress ip_address(in_addr ipv4) {
  IpAddress address = kIpv4Base;
  std::memcpy(&address[kIpv4Start], &ipv4, sizeof ipv4);
  return address;
}

std::string text_of(const IpAddress& address) {
  const bool ipv4 = is_ipv4(address);
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(ipv4 ? AF_INET : AF_INET6, &address[ipv4 ? kIpv4Start : 0], text.data(), text.size());
  return text.data();
}

std::optional<IpAddress> parse_ip_address(std::string_view text) {
  const std::string terminated(text);
  if (in_addr ipv4{}; inet_pton(AF_INET, terminated.c_str(), &ipv4) == 1) return ip_address(ipv4);
  if (IpAddress ipv6{}; inet_pton(AF_INET6, terminated.c_str(), ipv6.data()) == 1) return ipv6;
  return std::nullopt;
}

IpAddress masked(IpAddress address, unsigned prefix) {
  for (uint8_t& byte : address) {
    const unsigned kept = std::min(prefix, 8U);
    byte &= 0xff00U >> kept;
    prefix -= kept;
  }
  return address;
}

IpAddress network_of(const IpAddress& address, unsigned ipv4_prefix, unsigned ipv6_prefix) {
  return masked(address, is_ipv4(address) ? kIpv4Prefix + ipv4_prefix : ipv6_prefix);
}

bool is_ipv4(const IpAddress& address) {
  return masked(address, kIpv4Prefix) == kIpv4Base;
}

bool is_loopback(const IpAddress& address) {
  return is_ipv4(address) ? address[kIpv4Start] == 127 : address == std::to_array(in6addr_loopback.s6_addr);
}

bool is_internal(const IpAddress& address) {
  if (is_loopback(address)) return true;
  if (!is_ipv4(address)) return (address[0] & 0xfe) == 0xfc;
  const uint8_t first = address[kIpv4Start];
  const uint8_t second = address[kIpv4Start + 1];
  return first == 10 || (first == 172 && (second & 0xf0) == 16) || (first == 192 && second == 168);
}

}  // namespace nbmilter
