#pragma once

#include <unicode/ucnv.h>

#include <array>
#include <string>
#include <string_view>

namespace nbmilter {

// Turns a stream in a declared charset into valid UTF-8, replacing bad bytes. A label means its superset,
// as in the WHATWG Encoding standard; a missing or unknown one means UTF-8.
class CharsetDecoder {
 public:
  CharsetDecoder() = default;
  CharsetDecoder(const CharsetDecoder&) = delete;

  // `label` is in lower case. A byte order mark always outranks a label of UTF-16.
  void restart(std::string_view label, bool heeds_byte_order_mark = false);
  // Whole characters only. The result is valid until the next call, and no longer than `bytes` is.
  std::string_view decode(std::string_view bytes, bool is_last);

 private:
  std::string_view take_mark(std::string_view bytes, bool is_last);
  std::string_view decode_iso_8859_16(std::string_view bytes);
  void open();

  std::string label_;
  bool ascii_so_far_ = true;
  bool awaits_mark_ = false;
  std::string start_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_utf8_;
  std::array<UChar, 512> pivot_;
  UChar* pivot_read_ = nullptr;
  UChar* pivot_write_ = nullptr;
  std::string decoded_;
};

std::string to_utf8(std::string_view bytes, std::string_view label);

}  // namespace nbmilter
