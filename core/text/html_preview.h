#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/text/css_sheet.h"
#include "core/text/html_tag.h"

namespace nbmilter {

// Runs ahead of the reading to find what also applies to the text before it: style sheets, and the
// attributes of <html> and <body>.
class HtmlPreview : private HtmlHandler {
 public:
  using Attributes = std::vector<std::pair<std::string, std::string>>;

  // `sheet` must outlive it. The sheets that it finds apply in `views`.
  HtmlPreview(StyleSheet& sheet, Views views) : sheet_(sheet), views_(views) {}
  HtmlPreview(const HtmlPreview&) = delete;

  void feed(std::string_view html) { tokenizer_.feed(html); }
  // The same for the end of the document, of which it reads no more than it must.
  void feed_last(std::string_view html);

  const Attributes& html_attributes() const { return html_attributes_; }
  const Attributes& body_attributes() const { return body_attributes_; }

 private:
  void text(std::string_view /*text*/) override {}
  void unshown_text(std::string_view text) override;
  void comment(std::string_view text) override;
  void begin_tag(std::string_view name) override;
  void attribute(std::string_view name, std::string_view value) override;
  HtmlContent end_of_tag(bool closes_itself) override;
  void closing_tag(std::string_view name) override;

  void end_sheet();

  StyleSheet& sheet_;
  Views views_;
  HtmlTokenizer tokenizer_{*this};
  Attributes html_attributes_;
  Attributes body_attributes_;
  size_t open_templates_ = 0;
  bool in_svg_ = false;

  Tag tag_;
  Views sheet_views_ = 0;  // of the sheet being read; 0 if there is none
  std::string css_;
};

}  // namespace nbmilter
