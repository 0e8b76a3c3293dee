#include "daemon/milter/packet.h"

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>

#include <future>
#include <random>
#include <vector>

#include "core/os/files.h"

namespace nbmilter {
namespace {

constexpr std::chrono::minutes kTimeouts(1);

class PacketThreads : public testing::Test {
 protected:
  void SetUp() override {
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    mta = Descriptor(ends[0]);
    filter = Descriptor(ends[1]);
  }

  void send(std::string_view bytes) const { ASSERT_TRUE(send_packets(mta.get(), bytes, kTimeouts)); }

  // The command and the data, or "none".
  std::string read(std::chrono::milliseconds limit = kTimeouts) {
    const auto packet = reader.read(filter.get(), limit);
    return packet ? std::string(1, packet->command).append(std::string_view(packet->data.get(), packet->size))
                  : "none";
  }

  bool is_readable() const {
    pollfd waiting{filter.get(), POLLIN, 0};
    return poll(&waiting, 1, 0) == 1;
  }

  Descriptor mta;
  Descriptor filter;
  PacketReader reader;
};

std::string framed(const std::vector<std::string>& packets) {
  std::string bytes;
  for (const std::string& packet : packets) append_packet(bytes, packet[0], packet.substr(1));
  return bytes;
}

TEST_F(PacketThreads, TheSocketIsReadableJustWhileAPacketIsLeft) {
  send(framed({"Lone", "N", "Btwo"}));
  for (const char* expected : {"Lone", "N", "Btwo"}) {
    EXPECT_TRUE(is_readable());
    EXPECT_EQ(read(), expected);
  }
  EXPECT_FALSE(is_readable());
}

TEST_F(PacketThreads, AfterSettlingAnotherReaderGoesOn) {
  send(framed({"Lone", "Ltwo"}));
  EXPECT_EQ(read(), "Lone");
  reader.settle();
  reader = {};
  EXPECT_EQ(read(), "Ltwo");
}

TEST_F(PacketThreads, AnySplitOfTheBytesGivesTheSamePackets) {
  std::mt19937 random(1);
  std::vector<std::string> packets(500);
  for (std::string& packet : packets)
    packet.assign(1 + random() % (1U << random() % 18), static_cast<char>('A' + random() % 26));
  const std::string bytes = framed(packets);
  auto sender = std::async(std::launch::async, [&] {
    for (size_t at = 0, size = 0; at < bytes.size(); at += size) {
      size = 1 + random() % (1U << random() % 16);
      send(std::string_view(bytes).substr(at, size));
    }
  });
  for (const std::string& packet : packets) EXPECT_TRUE(read() == packet);
}

TEST_F(PacketThreads, GivesUpOnABadLengthAStallAndAHangUp) {
  send(std::string("\xff\xff\xff\xffL"));
  EXPECT_EQ(read(), "none");
  send(framed({"Lcut short"}).substr(0, 8));
  EXPECT_EQ(read(std::chrono::milliseconds(1)), "none");
  mta = Descriptor();
  EXPECT_EQ(read(), "none");
  EXPECT_FALSE(send_packets(filter.get(), "x", kTimeouts));
}

}  // namespace
}  // namespace nbmilter
