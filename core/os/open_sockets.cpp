#include "core/os/open_sockets.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace nbmilter {
namespace {

// poll alone would also count a socket that is shut for reading, as the journal's is.
bool has_unread_bytes(const pollfd& entry) {
  int bytes = 0;
  return (entry.revents & POLLIN) != 0 && ioctl(entry.fd, FIONREAD, &bytes) == 0 && bytes > 0;
}

}  // namespace

// New descriptors take the lowest free number, so the search ends at a block of numbers with none in use.
std::vector<OpenSocket> open_sockets() {
  std::vector<OpenSocket> sockets;
  std::vector<pollfd> block(static_cast<size_t>(std::clamp(sysconf(_SC_OPEN_MAX), 1L, 256L)));
  const auto is_open = [](const pollfd& entry) { return (entry.revents & POLLNVAL) == 0; };
  for (int next = 0;;) {
    for (pollfd& entry : block) entry = {next++, POLLIN, 0};
    if (poll(block.data(), block.size(), 0) < 0 || std::ranges::none_of(block, is_open)) return sockets;
    for (const pollfd& entry : block) {
      struct stat status{};
      if (is_open(entry) && fstat(entry.fd, &status) == 0 && S_ISSOCK(status.st_mode))
        sockets.push_back({entry.fd, has_unread_bytes(entry)});
    }
  }
}

}  // namespace nbmilter
