#include "core/mail/line_ends.h"

#include <algorithm>

namespace nbmilter {

std::string_view LineEnds::convert(std::string_view bytes) {
  if (!after_cr_ && !bytes.contains('\r')) return bytes;
  converted_.resize(bytes.size() + 1);
  char* out = converted_.data();
  while (!bytes.empty()) {
    if (bytes.front() == '\r') {
      after_cr_ = true;
      bytes.remove_prefix(1);
      continue;
    }
    if (after_cr_ && bytes.front() != '\n') *out++ = ' ';
    after_cr_ = false;
    // Looking at the next byte first keeps a flood of empty lines from costing a call each.
    const size_t size = bytes.size() > 1 && bytes[1] == '\r' ? 1 : std::min(bytes.size(), bytes.find('\r'));
    out = std::copy_n(bytes.data(), size, out);
    bytes.remove_prefix(size);
  }
  return {converted_.data(), out};
}

}  // namespace nbmilter
