#include "core/mailbox/file_start.h"

#include <algorithm>
#include <array>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool is_mail_field(std::string_view name) {
  constexpr std::array<std::string_view, 10> kNames = {
      "return-path", "received", "delivered-to", "from",         "to",
      "subject",     "date",     "message-id",   "mime-version", "content-type"};
  return starts_ignoring_case(name, "x-") || std::ranges::any_of(kNames, [name](std::string_view known) {
           return equal_ignoring_case(name, known);
         });
}

bool starts_with_from_line(std::string_view text) {
  if (!text.starts_with("From ") || !field_name(text).empty()) return false;
  take_until(text, '\n');
  return !field_name(text).empty() || text.starts_with(">From ");
}

}  // namespace

FileStart recognise(std::string_view first_bytes) {
  if (first_bytes.starts_with(kByteOrderMark)) first_bytes.remove_prefix(kByteOrderMark.size());
  const std::string_view text =
      first_bytes.substr(std::min(first_bytes.find_first_not_of("\r\n"), first_bytes.size()));
  if (starts_with_from_line(text)) return {FileStart::Form::mbox, text};
  if (starts_with_header(text)) return {FileStart::Form::message, text};
  return {FileStart::Form::other, first_bytes};
}

// Many text files start with "name: value", so one of the fields must be particular to mail.
bool starts_with_header(std::string_view text) {
  if (field_name(text).empty()) return false;
  for (std::string_view line = take_until(text, '\n'); !line.empty() && line != "\r";
       line = take_until(text, '\n')) {
    if (is_mail_field(field_name(line))) return true;
  }
  return false;
}

std::string_view field_name(std::string_view text) {
  size_t size = 0;
  while (size < text.size() && text[size] > ' ' && text[size] <= '~' && text[size] != ':') ++size;
  const size_t colon = text.find_first_not_of(" \t", size);
  return colon != std::string_view::npos && text[colon] == ':' ? text.substr(0, size) : std::string_view();
}

bool is_utf16(std::string_view first_bytes) {
  return first_bytes.starts_with("\xFF\xFE") || first_bytes.starts_with("\xFE\xFF");
}

bool is_utf16_mail(std::string_view first_bytes) {
  if (!is_utf16(first_bytes)) return false;
  std::string ascii(first_bytes.substr(2));
  std::erase(ascii, '\0');
  return recognise(ascii).form != FileStart::Form::other;
}

}  // namespace nbmilter
