#include "core/mail/header_text.h"

#include <optional>

#include "core/mail/limits.h"
#include "core/mail/transfer_decoder.h"
#include "core/text/ascii.h"
#include "core/text/charset.h"
#include "core/text/visible_text.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxLabel = 64;

struct EncodedWord {
  std::string charset;
  std::string bytes;
  size_t length;  // in the field
};

// `text` starts with "=?". Like mail clients, this allows spaces in the word and any length.
std::optional<EncodedWord> parse_encoded_word(std::string_view text) {
  const size_t label_end = text.substr(0, kMaxLabel).find('?', 2);
  if (label_end == std::string_view::npos || label_end + 2 >= text.size() || text[label_end + 2] != '?')
    return {};
  const char encoding = to_lower(text[label_end + 1]);
  const size_t start = label_end + 3;
  const size_t end = text.find("?=", start);
  if ((encoding != 'b' && encoding != 'q') || end == std::string_view::npos) return {};

  std::string encoded(text.substr(start, end - start));
  TransferDecoder decoder;
  decoder.restart(encoding == 'b' ? TransferEncoding::base64 : TransferEncoding::quoted_printable);
  if (encoding == 'q') {
    std::ranges::replace(encoded, '_', ' ');
    encoded += "=\n";  // closes an open escape and adds nothing
  }
  std::string_view label = text.substr(2, label_end - 2);
  return EncodedWord{lower_case(take_until(label, '*')), std::string(decoder.decode(encoded)), end + 2};
}

}  // namespace

std::string decode_header_text(std::string_view value) {
  VisibleText text(kMaxFieldBytes);
  // Neighbouring words in one charset are converted together, since senders split characters between them.
  EncodedWord pending{};
  const auto flush = [&] {
    if (!pending.bytes.empty()) text.append(to_utf8(pending.bytes, pending.charset), false);
    pending.bytes.clear();
  };
  const size_t last_close = value.rfind("?=");
  size_t done = 0;
  for (size_t at = value.find("=?"); last_close != std::string_view::npos && at < last_close;
       at = value.find("=?", std::max(done, at + 1))) {
    const auto word = parse_encoded_word(value.substr(at));
    if (!word) continue;
    const std::string_view between = value.substr(done, at - done);
    const bool adjacent = done > 0 && trim(between).empty();
    // Each ISO 2022 word ends in an escape, and ICU reads two escapes in a row as damage.
    if (!adjacent || word->charset != pending.charset || pending.bytes.ends_with("\x1b(B")) flush();
    if (!adjacent) text.append(to_utf8(between, ""), false);
    pending.charset = word->charset;
    pending.bytes += word->bytes;
    done = at + word->length;
  }
  flush();
  text.append(to_utf8(value.substr(done), ""), false);
  return text.take();
}

}  // namespace nbmilter
