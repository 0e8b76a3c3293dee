#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// An unfolded field value as a reader sees it: UTF-8 on one line, with RFC 2047 words decoded.
// Raw 8-bit bytes are UTF-8 (RFC 6532).
std::string decode_header_text(std::string_view value);

}  // namespace nbmilter
