#include "daemon/service/listener.h"

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

namespace nbmilter {
namespace {

uint16_t free_port(const SocketAddress& address) {
  Endpoint endpoint = Endpoint::resolve({.host = address.host, .port = 0, .path = {}});
  const Descriptor holder(socket(AF_INET, SOCK_STREAM, 0));
  EXPECT_EQ(bind(holder.get(), endpoint.get(), endpoint.size), 0);
  getsockname(holder.get(), reinterpret_cast<sockaddr*>(&endpoint.storage), &endpoint.size);
  return ntohs(reinterpret_cast<const sockaddr_in&>(endpoint.storage).sin_port);
}

// Otherwise a message over TCP waits 40 ms for an ACK.
TEST(Listener, HasItsConnectionsSendSmallRepliesAtOnce) {
  Settings settings;
  settings.listen.port = free_port(settings.listen);
  const Listener listener(settings);
  const Descriptor mta = connect_to(settings.listen, 60);
  ASSERT_TRUE(mta);
  const Descriptor filter(accept(listener.descriptor(), nullptr, nullptr));
  int is_on = 0;
  socklen_t size = sizeof is_on;
  ASSERT_EQ(getsockopt(filter.get(), IPPROTO_TCP, TCP_NODELAY, &is_on, &size), 0);
  EXPECT_NE(is_on, 0);
}

}  // namespace
}  // namespace nbmilter
