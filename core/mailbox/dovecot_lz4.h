#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nbmilter {

// Dovecot puts LZ4 blocks in a frame of its own: a header, and a big-endian size before each block.
class DovecotLz4 {
 public:
  static bool starts(std::string_view first_bytes);

  // Takes the file in pieces, the first with the whole header, and then an empty one. The result is valid
  // until the next call.
  std::string_view as_standard_frame(std::string_view bytes);

 private:
  std::string converted_;
  std::string size_bytes_;
  size_t left_of_block_ = 0;
  bool has_begun_ = false;
  bool has_ended_ = false;
};

}  // namespace nbmilter
