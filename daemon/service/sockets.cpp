#include "daemon/service/sockets.h"

#include <fmt/format.h>
#include <netdb.h>
#include <sys/un.h>

#include <cstring>

#include "core/failure.h"

namespace nbmilter {

Endpoint Endpoint::resolve(const SocketAddress& address) {
  Endpoint endpoint;
  if (address.is_unix()) {
    auto& local = reinterpret_cast<sockaddr_un&>(endpoint.storage);
    local.sun_family = AF_UNIX;
    address.path.native().copy(local.sun_path, sizeof local.sun_path - 1);
    endpoint.size = sizeof local;
    return endpoint;
  }
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int error =
          getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &first)) {
    throw Failure(EX_NOHOST, fmt::format("cannot resolve {}: {}", address.text(), gai_strerror(error)));
  }
  const addrinfo* chosen = first;
  for (const addrinfo* each = first; each != nullptr && chosen->ai_family != AF_INET; each = each->ai_next) {
    if (each->ai_family == AF_INET) chosen = each;
  }
  endpoint.size = chosen->ai_addrlen;
  std::memcpy(&endpoint.storage, chosen->ai_addr, endpoint.size);
  freeaddrinfo(first);
  return endpoint;
}

bool Endpoint::operator==(const Endpoint& other) const {
  return std::memcmp(&storage, &other.storage, sizeof storage) == 0;
}

bool reaches_port(const SocketAddress& named, const SocketAddress& listen) {
  if (named.port != listen.port) return false;
  if (named.host == listen.host || listen.host == "0.0.0.0" || listen.host == "::") return true;
  return Endpoint::resolve(named) == Endpoint::resolve(listen);
}

Descriptor connect_to(const SocketAddress& address, int seconds) {
  const Endpoint endpoint = Endpoint::resolve(address);
  Descriptor connection(socket(endpoint.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval limit{seconds, 0};
  for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO}) {
    setsockopt(connection.get(), SOL_SOCKET, option, &limit, sizeof limit);
  }
  return connect(connection.get(), endpoint.get(), endpoint.size) == 0 ? std::move(connection) : Descriptor();
}

}  // namespace nbmilter
