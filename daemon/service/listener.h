#pragma once

#include <filesystem>

#include "config/settings.h"
#include "core/os/files.h"
#include "daemon/service/sockets.h"

namespace nbmilter {

// The socket on which libmilter listens, with what libmilter has no call for. A process has only one.
class Listener {
 public:
  // Replaces a dead daemon's unix socket, never a live one's. Throws Failure.
  explicit Listener(const Settings& settings);
  Listener(const Listener&) = delete;
  ~Listener() { close(); }

  int descriptor() const { return socket_.get(); }
  // Makes an empty connection, without waiting.
  void knock() const;
  // Between these two, libmilter sees no new connection.
  void pause();
  void resume();
  // Refuses new connections. smfi_stop would also strand the messages on the others.
  void close();

 private:
  void show_to_libmilter(const Descriptor& descriptor) const;

  Endpoint endpoint_;
  int libmilters_descriptor_ = -1;
  Descriptor socket_;
  // A pipe, which stands in for the socket during a pause.
  Descriptor stand_in_;
  Descriptor waker_;
  std::filesystem::path bound_path_;
};

}  // namespace nbmilter
