#pragma once

#include <memory>
#include <string>

#include "core/text/css_matcher.h"
#include "core/text/html_elements.h"
#include "core/text/html_findings.h"
#include "core/text/html_preview.h"
#include "core/text/html_start_tag.h"

namespace nbmilter {

// Walks one document's elements, works out who sees each, and tells the writer. The arguments must outlive
// it.
class HtmlWalker : private HtmlHandler {
 public:
  HtmlWalker(const StyleSheet& sheet, FindingsWriter& writer, Audience audience = Audience::all)
      : writer_(writer), matcher_(sheet), widest_audience_(audience) {}
  HtmlWalker(const HtmlWalker&) = delete;

  // The preview has seen `html` already.
  void feed(std::string_view html, const HtmlPreview& preview);
  void finish() { tokenizer_.finish(); }
  bool has_given_up_on_sheet() const { return matcher_.has_given_up(); }

 private:
  void text(std::string_view text) override;
  void unshown_text(std::string_view /*text*/) override {}
  void comment(std::string_view text) override;
  void begin_tag(std::string_view name) override;
  void attribute(std::string_view name, std::string_view value) override;
  HtmlContent end_of_tag(bool closes_itself) override;
  void closing_tag(std::string_view name) override;

  void open_implied(std::string_view name, const HtmlPreview::Attributes& attributes = {});
  void reopen_formatting();
  Looks work_out_looks();
  void write_element(const Looks& looks);
  void write_gap(char gap);
  void note_markup(std::string_view name, std::string_view value);
  void read_for_outlook(std::string_view html);
  // Narrows what the style says by what else is known at this point.
  Audience audience(Audience by_style) const;

  FindingsWriter& writer_;
  HtmlTokenizer tokenizer_{*this};
  SelectorMatcher matcher_;
  OpenElements elements_;
  StartTag start_;
  std::string markup_;  // of the start tag being read
  bool is_first_line_ = true;

  Audience widest_audience_;
  // Conditional comments have a tree of their own, which goes on from one to the next.
  std::unique_ptr<HtmlWalker> outlook_;
  bool outlook_skips_ = false;
  bool outlook_hides_ = false;
};

}  // namespace nbmilter
