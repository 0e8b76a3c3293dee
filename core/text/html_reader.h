#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/text/html_findings.h"

namespace nbmilter {

inline constexpr size_t kMetaCharsetSpan = 1024;

// The label that a <meta> declares in the first kMetaCharsetSpan bytes, in lower case; empty if none does.
std::string meta_charset(std::string_view html);

// Reads HTML as its reader sees it, from a stream of UTF-8, in linear time and bounded memory. `text` gets
// what all readers see, and must outlive it.
class HtmlReader {
 public:
  // It holds back this much, since a style sheet also applies to the text before it.
  static constexpr size_t kWindowBytes = 1024 * 1024;

  explicit HtmlReader(VisibleText& text);
  ~HtmlReader();

  void feed(std::string_view html);
  // After this it is ready for another document.
  HtmlFindings finish();

 private:
  struct Document;

  void read_window(bool is_last);

  VisibleText& text_;
  std::string window_;
  std::unique_ptr<Document> document_;
};

}  // namespace nbmilter
