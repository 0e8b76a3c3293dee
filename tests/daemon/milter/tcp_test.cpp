// Without either of these options, a message over TCP waits 40 ms for an ACK.
#include <gtest/gtest.h>
#include <netinet/tcp.h>

#include "daemon/milter/packet.h"
#include "daemon/service/sockets.h"

namespace nbmilter {
namespace {

class TcpConnection : public testing::Test {
 protected:
  void SetUp() override {
    Settings settings;
    settings.listen.port = 0;
    const Listener listener(settings);
    sockaddr_in bound{};
    socklen_t size = sizeof bound;
    ASSERT_EQ(getsockname(listener.descriptor(), reinterpret_cast<sockaddr*>(&bound), &size), 0);
    settings.listen.port = ntohs(bound.sin_port);
    mta = connect_to(settings.listen, 60);
    ASSERT_TRUE(mta);
    filter = Descriptor(accept(listener.descriptor(), nullptr, nullptr));
  }

  bool is_on(int option) const {
    int value = 0;
    socklen_t size = sizeof value;
    EXPECT_EQ(getsockopt(filter.get(), IPPROTO_TCP, option, &value, &size), 0);
    return value != 0;
  }

  Descriptor mta;
  Descriptor filter;
};

TEST_F(TcpConnection, SendsSmallRepliesAtOnce) {
  EXPECT_TRUE(is_on(TCP_NODELAY));
}

TEST_F(TcpConnection, AcknowledgesAtOnceAfterAReply) {
  const int off = 0;
  setsockopt(filter.get(), IPPROTO_TCP, TCP_QUICKACK, &off, sizeof off);
  ASSERT_FALSE(is_on(TCP_QUICKACK));
  ASSERT_TRUE(send_packets(filter.get(), "reply", std::chrono::minutes(1)));
  EXPECT_TRUE(is_on(TCP_QUICKACK));
}

}  // namespace
}  // namespace nbmilter
