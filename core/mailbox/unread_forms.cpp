#include "core/mailbox/unread_forms.h"

#include <array>
#include <string>

#include "core/mailbox/file_start.h"
#include "core/mailbox/program_output.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view advice;
  size_t offset = 0;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1",
     "it is Outlook's .msg, or another Office file; save the mail as .eml, or convert it with msgconvert"},
    {"!BDN", "it is Outlook's .pst or .ost; convert it with readpst"},
    {"\xCF\xAD\x12\xFE", "it is Outlook Express's .dbx; convert it to .eml or mbox"},
    {"\x78\x9F\x3E\x22", "it is Outlook's winmail.dat; name the message that it came in"},
    {"2 M1e C", kDboxAdvice},
    {"CRYPTED\x03\x07", "Dovecot has encrypted it; use `nbmilter train --dovecot`"},
    {"\x01\x01\x01\x01\n", "it is an MMDF mailbox; convert it to mbox"},
    {"BABYL OPTIONS:", "it is an Rmail Babyl file; convert it to mbox"},
    {"*mbx*\r\n", "it is UW IMAP's mbx; convert it to mbox"},
    {"PK\x03\x04", "it is a zip archive; unpack it first"},
    {"7z\xBC\xAF\x27\x1C", "it is a 7z archive; unpack it first"},
    {"Rar!\x1A\x07", "it is a RAR archive; unpack it first"},
    {"ustar\0"sv, "it is a tar archive; unpack it first", 257},
    {"ustar  \0"sv, "it is a tar archive; unpack it first", 257},
});

bool is_utf16_mail(std::string_view bytes) {
  if (!is_utf16(bytes)) return false;
  std::string ascii(bytes.substr(2));
  std::erase(ascii, '\0');
  return !is_utf16(ascii) && recognise(ascii).form != FileStart::Form::other;
}

// The message's size on a line of its own, then the message.
bool is_emlx(std::string_view bytes) {
  if (bytes.empty() || !is_digit(bytes.front())) return false;
  return std::ranges::all_of(trim(take_until(bytes, '\n')), is_digit) && starts_with_header(bytes);
}

// Its first record, of type C, holds sizes that are padded with spaces.
bool is_queue_file(std::string_view bytes) {
  return bytes.starts_with('C') && bytes.size() > 8 && bytes.substr(2, 6) == "      " &&
         bytes.substr(0, 256).contains("create_time=");
}

// With -o or -d, postcat puts a number before each line, and with -v the record's type.
bool has_postcats_prefix(std::string_view bytes) {
  if (bytes.starts_with("regular_text: ") || bytes.starts_with("pointer_record: ")) return true;
  const size_t field = bytes.find_first_not_of(" 0123456789");
  return bytes.starts_with(' ') && field != std::string_view::npos && field > 2 &&
         is_digit(bytes[field - 2]) && starts_with_header(bytes.substr(field));
}

}  // namespace

std::string_view advice_on_unread_form(std::string_view first_bytes) {
  for (const auto& [bytes, advice, offset] : kSignatures) {
    if (first_bytes.size() > offset && first_bytes.substr(offset).starts_with(bytes)) return advice;
  }
  if (is_utf16_mail(first_bytes)) return "it is UTF-16; save it as UTF-8";
  if (is_emlx(first_bytes))
    return "it is Apple Mail's .emlx; use Mailbox > Export Mailbox, which writes an mbox";
  if (is_queue_file(first_bytes)) return "it is a Postfix queue file; pass it through postcat";
  if (has_postcats_prefix(first_bytes)) return kPostcatAdvice;
  if (is_other_doveadm_output(first_bytes)) {
    return "it is doveadm's output, but not whole messages in plain form; use `doveadm fetch text` without "
           "-f";
  }
  return {};
}

bool is_utf16(std::string_view first_bytes) {
  return first_bytes.starts_with("\xFF\xFE") || first_bytes.starts_with("\xFE\xFF");
}

}  // namespace nbmilter
