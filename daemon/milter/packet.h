#pragma once

#include <chrono>
#include <cstdlib>
#include <memory>
#include <optional>

namespace nbmilter {

// Postfix passes header fields of up to 100 KB.
inline constexpr size_t kMaxPacketBytes = 1024 * 1024;

struct Packet {
  char command = 0;
  size_t size = 0;
  // From malloc, since libmilter frees it. Followed by a NUL; null if `size` is 0.
  std::unique_ptr<char, void (*)(void*)> data{nullptr, std::free};
};

// Reads a packet that has begun to arrive. Empty if the peer hangs up, sends nothing for `patience`, or
// gives an impossible length.
std::optional<Packet> read_packet(int connection, std::chrono::milliseconds patience);

}  // namespace nbmilter
