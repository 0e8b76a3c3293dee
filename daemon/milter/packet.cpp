#include "daemon/milter/packet.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <span>
#include <tuple>

#include "core/os/files.h"

namespace nbmilter {
namespace {

constexpr std::chrono::milliseconds kStall(10);

bool becomes_readable(int connection, std::chrono::milliseconds limit) {
  pollfd waiting{connection, POLLIN, 0};
  return poll(&waiting, 1, static_cast<int>(limit.count())) != 0;
}

// In a burst, libmilter queues several connections for one idle thread, so if that thread stalls the rest
// wait behind it. An empty connection of our own makes libmilter start another, which then works off the
// queue.
void call_for_another_thread(int connection) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  if (getsockname(connection, address, &size) != 0) return;
  const Descriptor caller(socket(storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  std::ignore = connect(caller.get(), address, size);
}

bool receive(int connection, std::span<char> buffer, std::chrono::milliseconds patience) {
  while (!buffer.empty()) {
    const ssize_t count = recv(connection, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count > 0) {
      buffer = buffer.subspan(static_cast<size_t>(count));
    } else if (count == 0 || errno != EAGAIN) {
      return false;
    } else if (!becomes_readable(connection, kStall)) {
      call_for_another_thread(connection);
      if (!becomes_readable(connection, patience)) return false;
    }
  }
  return true;
}

}  // namespace

std::optional<Packet> read_packet(int connection, std::chrono::milliseconds patience) {
  uint32_t length = 0;  // of the command and its data
  std::array<char, sizeof length + 1> start{};
  if (!receive(connection, start, patience)) return std::nullopt;
  std::memcpy(&length, start.data(), sizeof length);
  length = ntohl(length);
  if (length == 0 || length > kMaxPacketBytes) return std::nullopt;

  Packet packet{.command = start.back(), .size = length - 1};
  if (packet.size == 0) return packet;
  packet.data.reset(static_cast<char*>(std::malloc(packet.size + 1)));
  if (!packet.data || !receive(connection, {packet.data.get(), packet.size}, patience)) return std::nullopt;
  packet.data.get()[packet.size] = '\0';
  return packet;
}

}  // namespace nbmilter
