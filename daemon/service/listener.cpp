#include "daemon/service/listener.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <grp.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <tuple>

#include "config/number.h"
#include "core/failure.h"
#include "core/os/open_sockets.h"
#include "daemon/milter/adapter.h"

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
  struct stat status{};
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
  struct stat state{};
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

void switch_on(int socket, int level, int option) {
  const int on = 1;
  setsockopt(socket, level, option, &on, sizeof on);
}

// By number, so that libmilter takes the address that we resolved.
std::string libmilters_name(const SocketAddress& address, const Endpoint& endpoint) {
  if (address.is_unix()) return "unix:" + address.path.string();
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(endpoint.get(), endpoint.size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  return fmt::format("{}:{}@[{}]", endpoint.storage.ss_family == AF_INET6 ? "inet6" : "inet", address.port,
                     host.data());
}

// libmilter does not say why it failed, so we try the same.
[[noreturn]] void explain_failure(const SocketAddress& address, const Endpoint& endpoint) {
  const Descriptor trial(socket(endpoint.storage.ss_family, SOCK_STREAM, 0));
  if (trial) switch_on(trial.get(), SOL_SOCKET, SO_REUSEADDR);
  if (!trial || bind(trial.get(), endpoint.get(), endpoint.size) != 0) fail_to_listen(address, errno);
  if (address.is_unix()) unlink(address.path.c_str());
  throw Failure(
      EX_UNAVAILABLE,
      fmt::format("cannot listen on {}: this build of libmilter does not take that address; syslog's "
                  "mail facility has its reason",
                  address.text()));
}

// libmilter does not tell its descriptor either.
int descriptor_listening_at(const Endpoint& endpoint) {
  for (const OpenSocket& open : open_sockets()) {
    Endpoint bound{.size = sizeof(sockaddr_storage)};
    getsockname(open.descriptor, reinterpret_cast<sockaddr*>(&bound.storage), &bound.size);
    if (bound == endpoint) return open.descriptor;
  }
  return -1;
}

}  // namespace

Listener::Listener(const Settings& settings) : endpoint_(Endpoint::resolve(settings.listen)) {
  const SocketAddress& address = settings.listen;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) fail_to_listen(address, errno);
  stand_in_ = Descriptor(ends[0]);
  waker_ = Descriptor(ends[1]);

  Descriptor folder;
  if (address.is_unix()) {
    // Locked until we listen, so that of two daemons that start at once only one finds the path free.
    folder = Descriptor(open(address.path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    flock(folder.get(), LOCK_EX);
    remove_dead_socket(address);
  }
  const mode_t old_mask = umask(~settings.socket_mode & 0777);
  const bool is_open = open_milter_socket(libmilters_name(address, endpoint_));
  umask(old_mask);
  if (!is_open) explain_failure(address, endpoint_);
  bound_path_ = address.path;

  libmilters_descriptor_ = descriptor_listening_at(endpoint_);
  socket_ = Descriptor(fcntl(libmilters_descriptor_, F_DUPFD_CLOEXEC, 0));
  if (!socket_) fail_to_listen(address, errno);
  if (address.is_unix()) {
    set_socket_owner(settings);
  } else {
    // Connections inherit it. Without it the end of a long reply waits 40 ms for an ACK.
    switch_on(socket_.get(), IPPROTO_TCP, TCP_NODELAY);
  }
}

void Listener::knock() const {
  const Descriptor caller(socket(endpoint_.storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  std::ignore = connect(caller.get(), endpoint_.get(), endpoint_.size);
}

// libmilter ends every connection if its listener fails, so it gets a descriptor that is never ready.
void Listener::pause() {
  char unread = 0;
  std::ignore = read(stand_in_.get(), &unread, 1);
  show_to_libmilter(stand_in_);
}

// libmilter is asleep on the stand-in. Woken, it goes on only if a connection waits, so one is made.
void Listener::resume() {
  show_to_libmilter(socket_);
  knock();
  std::ignore = write(waker_.get(), "", 1);
}

void Listener::close() {
  if (!bound_path_.empty()) unlink(std::exchange(bound_path_, {}).c_str());
  pause();
  shutdown(socket_.get(), SHUT_RDWR);
}

void Listener::show_to_libmilter(const Descriptor& descriptor) const {
  dup3(descriptor.get(), libmilters_descriptor_, O_CLOEXEC);
}

}  // namespace nbmilter
