#pragma once

#include <sys/socket.h>

#include "config/socket_address.h"
#include "core/os/files.h"

namespace nbmilter {

// A socket address as the kernel takes it.
struct Endpoint {
  sockaddr_storage storage{};
  socklen_t size = 0;

  // IPv4 first, if a host name has both kinds. Throws Failure if the host is unknown.
  static Endpoint resolve(const SocketAddress& address);

  bool operator==(const Endpoint& other) const;
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
};

// Whether a TCP connection to `named` arrives at `listen`. Throws Failure if a host is unknown.
bool reaches_port(const SocketAddress& named, const SocketAddress& listen);

// Connecting, reading and writing each give up after `seconds`. Invalid, with errno set, on failure.
Descriptor connect_to(const SocketAddress& address, int seconds);

}  // namespace nbmilter
