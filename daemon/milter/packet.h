// The milter protocol's framing: a length, a command byte and data.
#pragma once

#include <array>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace nbmilter {

// Postfix passes header fields of up to 100 KB.
inline constexpr size_t kMaxPacketBytes = 1024 * 1024;

struct Packet {
  char command = 0;
  size_t size = 0;
  // From malloc, since libmilter frees it. Followed by a NUL; null if `size` is 0.
  std::unique_ptr<char, void (*)(void*)> data{nullptr, std::free};
};

// Reads a run of packets with two system calls, not two for each. It peeks at the run, and takes it out of
// the socket only with its last packet, so the socket polls as readable for as long as a packet is left.
// That keeps libmilter's thread on the connection until the run is over.
class PacketReader {
 public:
  // For a packet that has begun to arrive. Empty if the peer hangs up, sends nothing for `limit`, or gives
  // an impossible length.
  std::optional<Packet> read(int connection, std::chrono::milliseconds limit);
  // Ends the run. Call it before leaving a connection that still has packets.
  void settle();

 private:
  std::string_view next_whole_packet() const;

  int connection_ = -1;
  std::array<char, 16384> peeked_{};
  size_t peeked_size_ = 0;
  size_t handed_out_ = 0;
};

void append_packet(std::string& bytes, char command, std::string_view data);
// False if the peer hangs up or takes nothing for `limit`.
bool send_packets(int connection, std::string_view bytes, std::chrono::milliseconds limit);

}  // namespace nbmilter
