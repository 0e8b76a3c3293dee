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
inline constexpr unsigned kIpv4Prefix = 96;

IpAddress ip_address(in_addr ipv4);
std::string text_of(const IpAddress& address);
std::optional<IpAddress> parse_ip_address(std::string_view text);

// With all but the first `prefix` of its 128 bits cleared.
IpAddress masked(IpAddress address, unsigned prefix);
// The same with a prefix for each family, such as 24 and 48.
IpAddress network_of(const IpAddress& address, unsigned ipv4_prefix, unsigned ipv6_prefix);
bool is_ipv4(const IpAddress& address);
bool is_loopback(const IpAddress& address);
// Loopback, or private by RFC 1918 or RFC 4193: no client on the internet has it.
bool is_internal(const IpAddress& address);

}  // namespace nbmilter
