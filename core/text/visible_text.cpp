#include "core/text/visible_text.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>

#include "core/text/ascii.h"
#include "core/text/utf8.h"

namespace nbmilter {
namespace {

// What each byte becomes; 0 for those that need a closer look.
constexpr std::array<uint8_t, 256> ascii_table(char line_feed) {
  std::array<uint8_t, 256> table{};
  for (uint8_t byte = 1; byte < 0x7f; ++byte) {
    if (byte > ' ') table[byte] = byte;
    if (is_space(static_cast<char>(byte))) table[byte] = ' ';
  }
  table['\n'] = static_cast<uint8_t>(line_feed);
  return table;
}
constexpr auto kKeepingLines = ascii_table('\n');
constexpr auto kJoiningLines = ascii_table(' ');

constexpr size_t kAsciiStride = sizeof(Block);
constexpr UChar32 kBlankBraille = 0x2800;
constexpr UChar32 kFirstShapedScript = 0x590;

// Punctuation, kana and full-width forms, which spares asking ICU.
bool is_visible_in_east_asian_text(UChar32 character) {
  return (character >= 0x3001 && character <= 0x30ff) || (character >= 0xff01 && character <= 0xff9f);
}
bool is_joiner(UChar32 character) {
  return character == 0x200c || character == 0x200d || character == 0xfe0f;
}

}  // namespace

void VisibleText::append(std::string_view text, bool keep_lines) {
  if (overflowed_) return;
  const size_t needed = std::min(size_ + text.size(), max_size_) + 1;
  if (text_.size() < needed) text_.resize(std::max(needed, std::min(text_.size() * 2, max_size_ + 1)));
  for (size_t at = 0; at < text.size() && !overflowed_;) {
    if (is_ascii(text[at])) {
      at += copy_clean_blocks(text.substr(at), keep_lines);
      at += append_ascii(text.substr(at, kAsciiStride), keep_lines);
    } else if (const size_t size = leading_ideographs(text.substr(at, max_size_ - size_)); size > 0) {
      size_ += text.copy(&text_[size_], size, at);
      joinable_end_ = size_;
      at += size;
    } else {
      const size_t start = at;
      const UChar32 character = next_character(text, at);
      append_other(character, text.substr(start, at - start));
    }
  }
}

void VisibleText::append_gap(char gap) {
  append({&gap, 1}, true);
}

// Most text needs no change. Returns the count of bytes used.
size_t VisibleText::copy_clean_blocks(std::string_view text, bool keep_lines) {
  if (text.size() <= sizeof(Block) || size_ == 0 || (is_space(text_[size_ - 1]) && is_space(text[0])))
    return 0;
  const size_t most = std::min(text.size() - 1, max_size_ - size_);
  const uint8_t line_feed = keep_lines ? '\n' : ' ';
  size_t at = 0;
  for (; at + sizeof(Block) <= most; at += sizeof(Block)) {
    const Block bytes = load_block(&text[at]);
    const Mask is_odd = (bytes - ' ' >= 0x7f - ' ') & (bytes != line_feed);
    if (any_of(is_odd | ((bytes <= ' ') & (load_block(&text[at + 1]) <= ' ')))) break;
    std::memcpy(&text_[size_ + at], &bytes, sizeof bytes);
  }
  size_ += at;
  return at;
}

// Returns the count of bytes used. The loop has no branch on spaces, which come too irregularly to predict.
size_t VisibleText::append_ascii(std::string_view text, bool keep_lines) {
  const auto& table = keep_lines ? kKeepingLines : kJoiningLines;
  auto* out = reinterpret_cast<uint8_t*>(text_.data());
  const size_t max_size = max_size_;
  size_t size = size_;
  size_t at = 0;
  for (; at < text.size() && size == 0 && table[static_cast<uint8_t>(text[at])] <= ' ' && is_ascii(text[at]);)
    ++at;
  unsigned last = size > 0 ? out[size - 1] : 'x';
  for (; at < text.size(); ++at) {
    const unsigned byte = table[static_cast<uint8_t>(text[at])];
    if (byte == 0) {
      if (is_ascii(text[at])) continue;
      break;
    }
    const bool merges = std::max(byte, last) <= ' ';
    if (size >= max_size && !merges) {
      if (byte <= ' ') continue;
      overflowed_ = true;
      break;
    }
    last = std::min(byte, last | (static_cast<unsigned>(merges) - 1));  // a line feed outranks a space
    size += merges ? 0 : 1;
    out[size - 1] = static_cast<uint8_t>(last);
  }
  size_ = size;
  return at;
}

void VisibleText::append_other(UChar32 character, std::string_view bytes) {
  if (character < 0) return;
  bool joinable = character >= kFirstShapedScript;
  if (!is_visible_in_east_asian_text(character)) {
    if (u_isUWhiteSpace(character) != 0 || character == kBlankBraille) {
      append_ascii(" ", false);
      return;
    }
    if (character < 0xa0) return;
    if (u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0) {
      if (!is_joiner(character) || size_ == 0 || joinable_end_ != size_) return;
      joinable = false;
    }
  }
  overflowed_ = size_ + bytes.size() > max_size_;
  if (overflowed_) return;
  for (const char byte : bytes) text_[size_++] = byte;
  if (joinable) joinable_end_ = size_;
}

std::string VisibleText::take() {
  text_.resize(trim(view()).size());
  size_ = 0;
  return std::move(text_);
}

}  // namespace nbmilter
