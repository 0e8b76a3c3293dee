#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// A field's value as UTF-8 on one line, with RFC 2047 words decoded. Raw 8-bit bytes are UTF-8 (RFC 6532)
// or, where they cannot be, in `body_charset`, the label that the message's first text part declares.
std::string decode_header_text(std::string_view value, std::string_view body_charset = {});

}  // namespace nbmilter
