#pragma once

#include <sys/socket.h>

#include "config/settings.h"
#include "core/os/files.h"

namespace nbmilter {

// A socket address as the kernel takes it.
struct Endpoint {
  sockaddr_storage storage{};
  socklen_t size = 0;

  // IPv4 first, if a host name has both kinds. Throws Failure if the host is unknown.
  static Endpoint resolve(const SocketAddress& address);

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
};

// Whether a TCP connection to `named` arrives at `listen`. Throws Failure if a host is unknown.
bool reaches_port(const SocketAddress& named, const SocketAddress& listen);

// Connecting, reading and writing each give up after `seconds`. Invalid, with errno set, on failure.
Descriptor connect_to(const SocketAddress& address, int seconds);

// The daemon's listening socket.
class Listener {
 public:
  // Replaces a dead daemon's unix socket, never a live one's. Throws Failure.
  explicit Listener(const Settings& settings);
  Listener(const Listener&) = delete;
  ~Listener() { close(); }

  // For libmilter to accept on.
  int descriptor() const { return shown_.get(); }
  // Between these two, the descriptor shows no connection.
  void pause();
  void resume();
  // Refuses new connections, without disturbing a thread that waits on the descriptor.
  void close();

 private:
  SocketAddress address_;
  Descriptor socket_;
  Descriptor stand_in_;  // ready only when told
  Descriptor shown_;     // a copy of one of those two
  std::filesystem::path bound_path_;
};

}  // namespace nbmilter
