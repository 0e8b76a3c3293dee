#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace nbmilter {

// The words of folded text: runs of letters and digits, with any apostrophe, hyphen, full stop or underscore
// that stands between two of them. '$', '%' and '!' count as letters.
class Words {
 public:
  // This many bytes can be read from the start of any word.
  static constexpr size_t kReadable = 16;

  explicit Words(std::string folded);

  std::string_view text() const { return {text_.data(), text_size_}; }
  size_t size() const { return edge_count_ / 2; }
  std::string_view operator[](size_t index) const {
    return {text_.data() + edges_[2 * index], text_.data() + edges_[2 * index + 1]};
  }

 private:
  size_t text_size_;
  std::string text_;                   // with blanks after it
  std::unique_ptr<uint32_t[]> edges_;  // each word's start and end
  size_t edge_count_ = 0;
};

}  // namespace nbmilter
