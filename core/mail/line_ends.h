#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// Turns CRLF into LF in a stream. A CR anywhere else becomes a space, as Postfix makes it.
class LineEnds {
 public:
  // The result is valid until the next call, and no longer than `bytes` is.
  std::string_view convert(std::string_view bytes);

 private:
  std::string converted_;
  bool after_cr_ = false;
};

}  // namespace nbmilter
