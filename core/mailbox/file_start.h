// What the first bytes of a file say about it.
#pragma once

#include <cstdint>
#include <string_view>

namespace nbmilter {

struct FileStart {
  enum class Form : uint8_t {
    message,
    some_fields,  // starts like a header, but has no field that is particular to mail
    mbox,
    postcat,  // what these two programs print
    doveadm,
    unread,  // a form of mail, or an archive, that is recognised and not read
    other,
  };

  Form form = Form::other;
  // Without a byte order mark and, for mail, without the empty lines before it.
  std::string_view bytes;
  std::string_view advice = {};  // for Form::unread: what it is, and what to do
};

FileStart recognise(std::string_view first_bytes);

// As `export` writes it. It starts a message even if no header follows.
inline constexpr std::string_view kOwnFromLine = "From nbmilter Thu Jan  1 00:00:00 1970\n";

std::string_view without_byte_order_mark(std::string_view text);
bool starts_with_header(std::string_view text);
// The name of the header field that `text` starts with; empty if it starts with none.
std::string_view field_name(std::string_view text);

}  // namespace nbmilter
