#include "core/text/html_preview.h"

#include "core/text/ascii.h"
#include "core/text/css_syntax.h"
#include "core/text/html_conditions.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxSheetBytes = 1024 * 1024;
constexpr size_t kMaxRootAttributes = 24;

// Where the last "<style", "<body" or "<html" starts, in any case; npos if there is none.
size_t find_last_wanted(std::string_view html) {
  const auto is_wanted = [&](size_t at) {
    const std::string_view name = html.substr(at + 1);
    return html[at] == '<' && (starts_ignoring_case(name, "style") || starts_ignoring_case(name, "body") ||
                               starts_ignoring_case(name, "html"));
  };
  const auto may_hold_one = [&](size_t at) {
    if (at + sizeof(Block) + 1 > html.size()) return true;
    const Block first = load_block(&html[at + 1]) | 0x20;
    return any_of((load_block(&html[at]) == '<') & ((first == 's') | (first == 'b') | (first == 'h')));
  };
  for (size_t end = html.size(), start = 0; end > 0; end = start) {
    start = end - std::min(end, sizeof(Block));
    if (!may_hold_one(start)) continue;
    for (size_t at = end; at > start; --at) {
      if (is_wanted(at - 1)) return at - 1;
    }
  }
  return std::string_view::npos;
}

}  // namespace

void HtmlPreview::feed_last(std::string_view html) {
  constexpr size_t kStep = 256;
  const size_t wanted = find_last_wanted(html);
  size_t at = wanted == std::string_view::npos ? 0 : wanted + 1;
  feed(html.substr(0, at));
  for (; at < html.size() && !tokenizer_.is_in_text(); at += kStep) feed(html.substr(at, kStep));
  end_sheet();
}

void HtmlPreview::unshown_text(std::string_view text) {
  if (sheet_views_ == 0) return;
  if (css_.size() + text.size() > kMaxSheetBytes) {
    sheet_.mark_incomplete();
  } else {
    css_ += text;
  }
}

void HtmlPreview::comment(std::string_view text) {
  if (views_ != kAllViews) return;
  if (const std::string_view html = html_for_outlook(text); !html.empty())
    HtmlPreview(sheet_, kUnusual).feed_last(html);
}

void HtmlPreview::begin_tag(std::string_view name) {
  tag_ = Tag::named(name);
  open_templates_ += tag_.id == Tag::html_template ? 1 : 0;
  in_svg_ = in_svg_ || tag_.id == Tag::svg;
  sheet_views_ = tag_.id == Tag::style && open_templates_ == 0 ? views_ : 0;
}

void HtmlPreview::attribute(std::string_view name, std::string_view value) {
  if (tag_.id == Tag::html || tag_.id == Tag::body) {
    Attributes& attributes = tag_.id == Tag::html ? html_attributes_ : body_attributes_;
    if (attributes.size() < kMaxRootAttributes ||
        (name == "style" && attributes.size() == kMaxRootAttributes))
      attributes.emplace_back(name, value);
  } else if (sheet_views_ != 0 && name == "media") {
    std::string storage;
    sheet_views_ &= views_of_media(plain_css(value, storage));
  } else if (name == "type" && !value.empty() && !equal_ignoring_case(value, "text/css")) {
    sheet_views_ &= kUnusual;
  }
}

HtmlContent HtmlPreview::end_of_tag(bool closes_itself) {
  return closes_itself && in_svg_ ? HtmlContent::markup : tag_.content;
}

void HtmlPreview::closing_tag(std::string_view name) {
  if (name == "template" && open_templates_ > 0) --open_templates_;
  if (name == "svg") in_svg_ = false;
  end_sheet();
}

void HtmlPreview::end_sheet() {
  if (sheet_views_ == 0) return;
  std::string_view css = trim(css_);
  if (constexpr std::string_view kData = "<![CDATA["; in_svg_ && css.starts_with(kData))
    css.remove_prefix(kData.size());
  sheet_.add(css, std::exchange(sheet_views_, 0));
  css_.clear();
}

}  // namespace nbmilter
