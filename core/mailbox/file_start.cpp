#include "core/mailbox/file_start.h"

#include <algorithm>
#include <array>

#include "core/mailbox/program_output.h"
#include "core/mailbox/unread_forms.h"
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
  if (text.starts_with(kOwnFromLine)) return true;
  if (!text.starts_with("From ") || !field_name(text).empty()) return false;
  take_until(text, '\n');
  return !field_name(text).empty() || text.starts_with(">From ");
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

FileStart recognise(std::string_view first_bytes) {
  first_bytes = without_byte_order_mark(first_bytes);
  const std::string_view text =
      first_bytes.substr(std::min(first_bytes.find_first_not_of("\r\n"), first_bytes.size()));
  using enum FileStart::Form;
  if (starts_with_from_line(text)) return {mbox, text};
  if (is_postcat_output(text)) return {postcat, text};
  if (is_doveadm_output(text)) return {doveadm, text};
  if (const auto advice = advice_on_unread_form(first_bytes); !advice.empty()) return {unread, {}, advice};
  // The MIME walk passes over a quoted separator.
  if (starts_with_header(text.substr(text.starts_with(">From ") ? text.find('\n') + 1 : 0)))
    return {message, text};
  return {field_name(first_bytes).empty() ? other : some_fields, first_bytes};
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

}  // namespace nbmilter
