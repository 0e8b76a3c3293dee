#pragma once

#include <unicode/umachine.h>

#include <string>
#include <string_view>

namespace nbmilter {

// Collects text up to a size. What takes no room on a page takes none here, so it cannot be used as padding:
// a run of white space becomes one space or line feed, and control and zero-width characters are dropped.
class VisibleText {
 public:
  explicit VisibleText(size_t max_size = 0) : max_size_(max_size) {}

  // Whole UTF-8 characters. Unless `keep_lines`, line feeds count as spaces.
  void append(std::string_view text, bool keep_lines);
  // `gap` is ' ' or '\n'.
  void append_gap(char gap);

  std::string_view view() const { return {text_.data(), size_}; }
  // Something visible had no room.
  bool overflowed() const { return overflowed_; }
  std::string take();

 private:
  size_t copy_clean_blocks(std::string_view text, bool keep_lines);
  size_t append_ascii(std::string_view text, bool keep_lines);
  void append_other(UChar32 character, std::string_view bytes);

  std::string text_;  // longer than size_, to write into
  size_t size_ = 0;
  size_t max_size_;
  size_t joinable_end_ = 0;  // where a character ends that a zero-width joiner may shape
  bool overflowed_ = false;
};

}  // namespace nbmilter
