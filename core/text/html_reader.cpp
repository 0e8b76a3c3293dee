#include "core/text/html_reader.h"

#include "core/text/ascii.h"
#include "core/text/escape.h"
#include "core/text/html_walker.h"

namespace nbmilter {

std::string meta_charset(std::string_view html) {
  constexpr std::string_view kKey = "charset=";
  const std::string start = lower_case(html.substr(0, kMetaCharsetSpan));
  const size_t key = start.find(kKey, start.find("<meta"));
  const size_t begin = key == std::string::npos ? key : start.find_first_not_of("\"' ", key + kKey.size());
  if (begin == std::string::npos) return {};
  std::string label = start.substr(begin, start.find_first_of("\"' ;/>\n", begin) - begin);
  // A document that can be read as ASCII is not UTF-16, whatever it says.
  return label.starts_with("utf-16") || label == "unicode" ? "" : label;
}

struct HtmlReader::Document {
  Document(VisibleText& text, bool has_doctype) : sheet(!has_doctype), writer(text) {}

  StyleSheet sheet;
  FindingsWriter writer;
  HtmlPreview preview{sheet, kAllViews};
  HtmlWalker walker{sheet, writer};
  bool has_late_rules = false;
};

HtmlReader::HtmlReader(VisibleText& text) : text_(text) {}
HtmlReader::~HtmlReader() = default;

void HtmlReader::feed(std::string_view html) {
  window_ += html;
  while (window_.size() > kWindowBytes) read_window(false);
}

void HtmlReader::read_window(bool is_last) {
  const std::string_view html = utf8_prefix(window_, kWindowBytes);
  const bool is_first = !document_;
  if (is_first) document_ = std::make_unique<Document>(text_, starts_ignoring_case(trim(html), "<!doctype"));
  const size_t steps = document_->sheet.steps().size();
  if (is_last) {
    document_->preview.feed_last(html);
  } else {
    document_->preview.feed(html);
  }
  if (!is_first && document_->sheet.steps().size() > steps) document_->has_late_rules = true;
  document_->walker.feed(html, document_->preview);
  window_.erase(0, html.size());
}

HtmlFindings HtmlReader::finish() {
  read_window(true);
  const std::unique_ptr<Document> document = std::move(document_);
  document->walker.finish();
  HtmlFindings findings = document->writer.finish();
  findings.passed_style_limit = document->has_late_rules || document->walker.has_given_up_on_sheet();
  return findings;
}

}  // namespace nbmilter
