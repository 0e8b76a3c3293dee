#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nbmilter {

enum class TransferEncoding : uint8_t { none, base64, quoted_printable };

// Undoes a Content-Transfer-Encoding in a stream, passing over damage as mail clients do: base64 may hold
// stray characters or padding in the middle, and a broken quoted-printable escape stands for itself.
class TransferDecoder {
 public:
  void restart(TransferEncoding encoding);
  // The result is valid until the next call, and no longer than `bytes` is. An escape that is still open
  // when the stream ends is lost, so end it with a line feed.
  std::string_view decode(std::string_view bytes);

 private:
  char* decode_base64(std::string_view bytes, char* out);
  char* decode_quoted_printable(std::string_view bytes, char* out);

  TransferEncoding encoding_ = TransferEncoding::none;
  std::string decoded_;
  uint32_t bits_ = 0;
  unsigned bit_count_ = 0;
  std::string escape_;  // from its '=' on
};

}  // namespace nbmilter
