// What the first bytes of a file say about it.
#pragma once

#include <cstdint>
#include <string_view>

namespace nbmilter {

struct FileStart {
  enum class Form : uint8_t { message, mbox, other };

  Form form = Form::other;
  // Without a byte order mark and, for mail, without the empty lines before it.
  std::string_view bytes;
};

FileStart recognise(std::string_view first_bytes);

bool starts_with_header(std::string_view text);
// The name of the header field that `text` starts with; empty if it starts with none.
std::string_view field_name(std::string_view text);

bool is_utf16(std::string_view first_bytes);
bool is_utf16_mail(std::string_view first_bytes);

}  // namespace nbmilter
