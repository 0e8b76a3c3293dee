#include "config/socket_address.h"

#include <fmt/format.h>
#include <sys/un.h>

#include <stdexcept>

#include "config/number.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxPathBytes = sizeof(sockaddr_un::sun_path) - 1;
constexpr const char* kForms = "is not inet:HOST:PORT, inet:PORT@HOST or unix:PATH";

SocketAddress parse_inet(std::string_view text) {
  std::string_view host;
  std::string_view port = text;
  if (text.contains('@')) {
    port = take_until(text, '@');
    host = text;
  } else if (const size_t colon = text.rfind(':'); colon != std::string_view::npos) {
    host = text.substr(0, colon);
    port = text.substr(colon + 1);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const uint16_t number = parse_number<uint16_t>(port).value_or(0);
  if (number == 0) throw std::invalid_argument(fmt::format("{}, with a port from 1 to 65535", kForms));
  // To libmilter a bare port means every address, which nobody should get by accident.
  if (host.empty())
    throw std::invalid_argument(fmt::format("names no host; write inet:127.0.0.1:{}", number));
  return {std::string(host), number, {}};
}

}  // namespace

SocketAddress SocketAddress::parse(std::string_view text) {
  const std::string scheme = text.starts_with('/') ? "unix" : lower_case(take_until(text, ':'));
  if (scheme == "inet" || scheme == "inet6") return parse_inet(text);
  if ((scheme != "unix" && scheme != "local") || text.empty()) throw std::invalid_argument(kForms);
  if (text.size() > kMaxPathBytes) {
    throw std::invalid_argument(
        fmt::format("is longer than a socket's path can be, {} bytes", kMaxPathBytes));
  }
  return {{}, 0, text};
}

std::string SocketAddress::text() const {
  if (is_unix()) return "unix:" + path.string();
  if (host.contains(':')) return fmt::format("inet:[{}]:{}", host, port);
  return fmt::format("inet:{}:{}", host, port);
}

}  // namespace nbmilter
