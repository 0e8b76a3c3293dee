#include "core/text/html_reader.h"

#include <utility>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxAddress = 256;
constexpr size_t kMaxLabel = 100;
constexpr size_t kMaxMarkupValue = 48;
constexpr size_t kLinkOverhead = 16;  // so that room runs out on short addresses too

}  // namespace

HtmlFindings HtmlReader::finish() {
  tokenizer_.finish();
  elements_.clear();
  has_style_sheet_ = false;
  open_link_.reset();
  return std::exchange(findings_, {});
}

void HtmlReader::text(std::string_view text) {
  if (text_.overflowed()) return;
  const Appearance& appearance = elements_.appearance();
  if (!appearance.hides_text()) {
    text_.append(text, false);
    if (!open_link_) return;
    std::string& label = findings_.links[*open_link_].label;
    label += text.substr(0, kMaxLabel - label.size());
    return;
  }
  if (!findings_.has_hidden_text) {
    VisibleText ink(0);
    ink.append(text, false);
    findings_.has_hidden_text = ink.overflowed();
  }
  // Letters in the background's colour still take room, and spammers use them as spaces.
  if (!appearance.is_removed && appearance.font_pixels >= kSmallestLegibleFont) text_.append_gap(' ');
}

void HtmlReader::begin_tag(std::string_view name) {
  tag_ = Tag::named(name);
  elements_.make_way_for(tag_);
  style_ = ElementStyle(elements_.appearance());
  role_ = Role::other;
  if (name == "a" || name == "area" || name == "form") role_ = Role::anchor;
  if (name == "img") role_ = Role::image;
  if (name == "font") role_ = Role::font;
  if (name == "body") role_ = Role::body;
  if (name == "template") style_.set_hidden();
  if (name == "style") has_style_sheet_ = true;
  css_.clear();
  address_.clear();
  markup_.clear();
  note_markup(name, {});
}

void HtmlReader::attribute(std::string_view name, std::string_view value) {
  if ((role_ == Role::anchor && (name == "href" || name == "action")) ||
      (role_ == Role::image && name == "src")) {
    if (address_.empty()) address_ = trim(value).substr(0, kMaxAddress);
    if (role_ == Role::anchor) style_.set_colour("blue");
    return;
  }
  if (name == "style") {
    if (css_.empty()) {
      css_ = value;
      make_lower_case(css_);
    }
  } else if (name == "hidden") {
    style_.set_hidden();
  } else if ((role_ == Role::font && name == "color") || (role_ == Role::body && name == "text")) {
    style_.set_colour(value);
  } else if (role_ == Role::font && name == "size") {
    style_.apply_css("font-size:medium");
  } else if (name == "bgcolor") {
    style_.set_background(value);
  } else if (name == "background" || (has_style_sheet_ && (name == "class" || name == "id"))) {
    style_.set_unknown_background();
  }
  note_markup(name, value);
}

HtmlContent HtmlReader::end_of_tag() {
  if (!css_.empty()) style_.apply_css(css_);
  const Appearance appearance = style_.result();
  if (!appearance.is_removed) break_for(tag_);
  if (role_ == Role::anchor) open_link_.reset();
  // An image shows whatever the colour and size of the text around it.
  const bool is_shown =
      address_.empty() ? !appearance.hides_text() : !appearance.is_removed && !appearance.is_invisible;
  if (is_shown && !text_.overflowed()) {
    if (!address_.empty()) note_link();
    findings_.markup += markup_;
    room_.markup -= markup_.size();
  }
  if (!tag_.is_void) elements_.open(tag_, appearance);
  return tag_.content;
}

void HtmlReader::closing_tag(std::string_view name) {
  const Tag tag = Tag::named(name);
  if (!elements_.appearance().is_removed) break_for(tag);
  if (name == "a") open_link_.reset();
  elements_.close(tag);
}

void HtmlReader::note_markup(std::string_view name, std::string_view value) {
  value = value.substr(0, kMaxMarkupValue);
  if (markup_.size() + name.size() + value.size() + 2 > room_.markup) return;
  markup_ += name;
  if (!value.empty()) markup_.append("=").append(value.substr(0, value.find('\n')));
  markup_ += '\n';
}

void HtmlReader::note_link() {
  const size_t size = address_.size() + kLinkOverhead;
  if (size > room_.links) return;
  room_.links -= size;
  if (role_ == Role::anchor && tag_.flow == Tag::Flow::in_line && !tag_.is_void)
    open_link_ = findings_.links.size();
  findings_.links.push_back({address_, {}, role_ == Role::image});
}

void HtmlReader::break_for(Tag tag) {
  if (tag.flow != Tag::Flow::in_line)
    text_.append_gap(tag.flow == Tag::Flow::block || tag.is_void ? '\n' : ' ');
}

}  // namespace nbmilter
