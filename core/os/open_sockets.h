#pragma once

#include <vector>

namespace nbmilter {

struct OpenSocket {
  int descriptor = -1;
  bool has_unread_bytes = false;
};

// This process's sockets, whoever opened them. It needs no free descriptor.
std::vector<OpenSocket> open_sockets();

}  // namespace nbmilter
