#include "daemon/milter/packet.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <span>
#include <tuple>

#include "core/os/files.h"

namespace nbmilter {
namespace {

constexpr size_t kLengthBytes = sizeof(uint32_t);
constexpr size_t kStartBytes = kLengthBytes + 1;
constexpr std::chrono::milliseconds kStall(10);

bool becomes_ready(int connection, short event, std::chrono::milliseconds limit) {
  pollfd waiting{connection, event, 0};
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

// Whether to try again after a read or write that moved no bytes and returned `result`.
bool wait_to_retry(int connection, ssize_t result, short event, std::chrono::milliseconds limit) {
  if (result == 0 || errno != EAGAIN) return false;
  if (becomes_ready(connection, event, kStall)) return true;
  call_for_another_thread(connection);
  return becomes_ready(connection, event, limit);
}

bool receive(int connection, std::span<char> buffer, std::chrono::milliseconds limit) {
  while (!buffer.empty()) {
    const ssize_t count = recv(connection, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count > 0) buffer = buffer.subspan(static_cast<size_t>(count));
    if (count <= 0 && !wait_to_retry(connection, count, POLLIN, limit)) return false;
  }
  return true;
}

// Of the command and its data.
size_t length_at(const char* start) {
  uint32_t length = 0;
  std::memcpy(&length, start, kLengthBytes);
  return ntohl(length);
}

// A packet with room for its data. Empty if it cannot be had.
std::optional<Packet> packet_starting(const char* start) {
  const size_t length = length_at(start);
  if (length == 0 || length > kMaxPacketBytes) return std::nullopt;
  Packet packet{.command = start[kLengthBytes], .size = length - 1};
  if (packet.size == 0) return packet;
  packet.data.reset(static_cast<char*>(std::malloc(packet.size + 1)));
  if (!packet.data) return std::nullopt;
  packet.data.get()[packet.size] = '\0';
  return packet;
}

std::optional<Packet> wait_for_packet(int connection, std::chrono::milliseconds limit) {
  std::array<char, kStartBytes> start{};
  if (!receive(connection, start, limit)) return std::nullopt;
  auto packet = packet_starting(start.data());
  if (packet && !receive(connection, {packet->data.get(), packet->size}, limit)) return std::nullopt;
  return packet;
}

}  // namespace

std::optional<Packet> PacketReader::read(int connection, std::chrono::milliseconds limit) {
  if (handed_out_ == 0) {
    connection_ = connection;
    const ssize_t count = recv(connection, peeked_.data(), peeked_.size(), MSG_PEEK | MSG_DONTWAIT);
    peeked_size_ = count > 0 ? static_cast<size_t>(count) : 0;
  }
  const std::string_view bytes = next_whole_packet();
  if (bytes.empty()) return wait_for_packet(connection, limit);
  auto packet = packet_starting(bytes.data());
  if (packet && packet->data) bytes.copy(packet->data.get(), packet->size, kStartBytes);
  handed_out_ += bytes.size();
  if (next_whole_packet().empty()) settle();
  return packet;
}

void PacketReader::settle() {
  receive(connection_, std::span(peeked_).first(handed_out_), {});
  peeked_size_ = handed_out_ = 0;
}

std::string_view PacketReader::next_whole_packet() const {
  const std::string_view rest(peeked_.data() + handed_out_, peeked_size_ - handed_out_);
  if (rest.size() < kStartBytes) return {};
  const size_t size = kLengthBytes + length_at(rest.data());
  return size <= rest.size() ? rest.substr(0, size) : std::string_view();
}

void append_packet(std::string& bytes, char command, std::string_view data) {
  const uint32_t length = htonl(static_cast<uint32_t>(data.size() + 1));
  bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(1, command).append(data);
}

bool send_packets(int connection, std::string_view bytes, std::chrono::milliseconds limit) {
  while (!bytes.empty()) {
    const ssize_t count = send(connection, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
    if (count <= 0 && !wait_to_retry(connection, count, POLLOUT, limit)) return false;
  }
  // A reply makes TCP delay its ACKs for the next one. Most packets get no reply, and the MTA's next small
  // write would wait 40 ms for that ACK. On a unix socket this does nothing.
  const int on = 1;
  setsockopt(connection, IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
  return true;
}

}  // namespace nbmilter
