#include "daemon/service/sockets.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <grp.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "config/number.h"
#include "core/failure.h"

namespace nbmilter {
namespace {

[[noreturn]] void fail_to_listen(const SocketAddress& address, int cause) {
  std::string text = std::generic_category().message(cause);
  if (cause == EADDRINUSE) text = "another process listens there; is nbmilter already running?";
  if (cause == ENOENT) text = "its folder does not exist";
  throw Failure(cause == EACCES ? EX_NOPERM : EX_UNAVAILABLE,
                fmt::format("cannot listen on {}: {}", address.text(), text));
}

void remove_dead_socket(const SocketAddress& address) {
  struct stat status {};
  if (lstat(address.path.c_str(), &status) != 0) return;
  if (!S_ISSOCK(status.st_mode)) {
    throw Failure(EX_CONFIG, fmt::format("cannot listen on {}: it exists and is no socket", address.text()));
  }
  if (connect_to(address, 1) || errno == EAGAIN) fail_to_listen(address, EADDRINUSE);
  if (errno != ECONNREFUSED || unlink(address.path.c_str()) != 0) fail_to_listen(address, errno);
}

gid_t group_id(const std::string& name) {
  if (const group* entry = getgrnam(name.c_str())) return entry->gr_gid;
  if (const auto number = parse_number<gid_t>(name)) return *number;
  throw Failure(EX_CONFIG, fmt::format("socket_group: there is no group \"{}\"", name));
}

// Root gives the socket to the service user, who could not otherwise replace it after a crash.
void set_socket_owner(const Settings& settings) {
  struct stat state {};
  const bool gives_away = geteuid() == 0 && stat(settings.state_dir.c_str(), &state) == 0;
  const bool has_group = !settings.socket_group.empty();
  if (!gives_away && !has_group) return;
  if (lchown(settings.listen.path.c_str(), gives_away ? state.st_uid : geteuid(),
             has_group ? group_id(settings.socket_group) : state.st_gid) != 0) {
    throw Failure(EX_NOPERM,
                  fmt::format("cannot give {} to group {}: {}; the daemon's user must be in that group",
                              settings.listen.path.string(), settings.socket_group,
                              std::generic_category().message(errno)));
  }
}

}  // namespace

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

bool reaches_port(const SocketAddress& named, const SocketAddress& listen) {
  if (named.port != listen.port) return false;
  if (named.host == listen.host || listen.host == "0.0.0.0" || listen.host == "::") return true;
  const Endpoint theirs = Endpoint::resolve(named);
  const Endpoint ours = Endpoint::resolve(listen);
  return std::memcmp(&theirs.storage, &ours.storage, sizeof ours.storage) == 0;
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

Listener::Listener(const Settings& settings)
    : address_(settings.listen), stand_in_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  const Endpoint endpoint = Endpoint::resolve(settings.listen);
  socket_ = Descriptor(socket(endpoint.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  shown_ = Descriptor(dup(socket_.get()));
  if (!shown_ || !stand_in_) fail_to_listen(settings.listen, errno);
  Descriptor folder;
  if (settings.listen.is_unix()) {
    // Locked until we listen, so that of two daemons that start at once only one finds the path free.
    folder = Descriptor(open(settings.listen.path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    flock(folder.get(), LOCK_EX);
    remove_dead_socket(settings.listen);
  } else {
    const int on = 1;
    setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    // Connections inherit it. Without it the end of a long reply waits 40 ms for an ACK.
    setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  }
  const mode_t old_mask = umask(~settings.socket_mode & 0777);
  const int bound = bind(socket_.get(), endpoint.get(), endpoint.size);
  umask(old_mask);
  if (bound != 0) fail_to_listen(settings.listen, errno);
  bound_path_ = settings.listen.path;
  if (settings.listen.is_unix()) set_socket_owner(settings);
  if (listen(socket_.get(), SOMAXCONN) != 0) fail_to_listen(settings.listen, errno);
}

// libmilter ends every connection if its listener fails, so the descriptor becomes one that is never ready.
void Listener::pause() {
  eventfd_t unread = 0;
  eventfd_read(stand_in_.get(), &unread);
  dup2(stand_in_.get(), shown_.get());
}

// libmilter is asleep on the stand-in. Woken, it goes on only if a connection waits, so one is made.
void Listener::resume() {
  dup2(socket_.get(), shown_.get());
  connect_to(address_, 1);
  eventfd_write(stand_in_.get(), 1);
}

void Listener::close() {
  if (!bound_path_.empty()) unlink(std::exchange(bound_path_, {}).c_str());
  pause();
  shutdown(socket_.get(), SHUT_RDWR);
}

}  // namespace nbmilter
