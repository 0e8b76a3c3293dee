#include "core/text/html_reader.h"

#include <utility>

#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxAddress = 256;
constexpr size_t kMaxLabel = 100;
constexpr size_t kMaxSheet = 16 * 1024;
constexpr size_t kMaxMarkupValue = 48;
constexpr size_t kLinkOverhead = 16;  // so that room runs out on short addresses too

}  // namespace

bool HtmlRoom::take(const Link& link) {
  size_t& left = link.is_occasional ? occasional_links : links;
  const size_t size = link.address.size() + kLinkOverhead;
  if (size > left) return false;
  left -= size;
  return true;
}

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

HtmlFindings HtmlReader::finish() {
  tokenizer_.finish();
  elements_.clear();
  has_style_sheet_ = false;
  sheet_.clear();
  rules_.clear();
  end_link();
  room_ = {};
  return std::exchange(findings_, {});
}

void HtmlReader::text(std::string_view text) {
  if (text_.overflowed()) return;
  const Appearance& appearance = elements_.appearance();
  if (!appearance.hides_text()) {
    if (!waiting_address_.empty() && !trim(text).empty()) note_waiting_link();
    text_.append(text, false);
    return;
  }
  VisibleText ink(text.size());
  ink.append(text, false);
  findings_.hidden_bytes += ink.view().size() - static_cast<size_t>(std::ranges::count(ink.view(), ' '));
  // Letters in the background's colour still take room, and spammers use them as spaces.
  if (!appearance.is_removed && appearance.font_pixels >= kSmallestLegibleFont) text_.append_gap(' ');
}

void HtmlReader::begin_tag(std::string_view name) {
  tag_ = Tag::named(name);
  elements_.make_way_for(tag_);
  style_ = ElementStyle(elements_.appearance());
  role_ = Role::other;
  if (name == "a") role_ = Role::anchor;
  if (name == "area" || name == "form") role_ = Role::target;
  if (name == "img") role_ = Role::image;
  if (name == "font") role_ = Role::font;
  if (name == "body") role_ = Role::body;
  if (name == "template") style_.set_hidden();
  if (name == "style") role_ = Role::sheet;
  has_class_ = false;
  css_.clear();
  address_.clear();
  markup_.clear();
  note_markup(name, {});
}

void HtmlReader::attribute(std::string_view name, std::string_view value) {
  const bool leads_away = role_ == Role::anchor || role_ == Role::target;
  if (leads_away ? name == "href" || name == "action" : role_ == Role::image && name == "src") {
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
    style_.allow_for({.size = true});
  } else if (name == "bgcolor") {
    style_.set_background(value);
  } else if (name == "background") {
    style_.allow_for({.background = true});
  } else if (name == "class" || name == "id") {
    has_class_ = true;
  }
  note_markup(name, value);
}

HtmlContent HtmlReader::end_of_tag() {
  if (has_style_sheet_)
    style_.allow_for(has_class_ ? Doubts{true, true, true} : rules_.doubts_about(tag_.id));
  if (!css_.empty()) style_.apply_css(css_);
  const Appearance appearance = style_.result();
  if (style_.is_block()) tag_.flow = Tag::Flow::block;
  if (!appearance.is_removed) break_for(tag_);
  if (role_ == Role::anchor) {
    end_link();
    waiting_address_ = address_;
  } else if (!address_.empty() && !appearance.is_removed && !appearance.is_invisible) {
    // An image shows whatever the colour and size of the text around it.
    if (!waiting_address_.empty()) note_waiting_link();
    note_link(address_, role_ == Role::image);
  }
  if (!appearance.hides_text() && !text_.overflowed()) {
    findings_.markup += markup_;
    room_.markup -= markup_.size();
  }
  if (!tag_.is_void) elements_.open(tag_, appearance);
  return tag_.content;
}

void HtmlReader::closing_tag(std::string_view name) {
  const Tag tag = Tag::named(name);
  if (!elements_.appearance().is_removed) break_for(tag);
  if (name == "a") end_link();
  elements_.close(tag);
  if (!sheet_.empty()) take_in_sheet();
}

void HtmlReader::unshown_text(std::string_view text) {
  if (role_ == Role::sheet) sheet_ += text.substr(0, kMaxSheet - sheet_.size());
}

void HtmlReader::take_in_sheet() {
  make_lower_case(sheet_);
  rules_.add(sheet_);
  sheet_.clear();
  has_style_sheet_ = true;
  // The body may be open already, or have no tag.
  const Tag body = Tag::named("body");
  ElementStyle page(elements_.appearance());
  page.allow_for(rules_.doubts_about(body.id));
  elements_.open(body, page.result());
}

void HtmlReader::note_markup(std::string_view name, std::string_view value) {
  value = value.substr(0, kMaxMarkupValue);
  if (markup_.size() + name.size() + value.size() + 2 > room_.markup) return;
  markup_ += name;
  if (!value.empty()) markup_.append("=").append(value.substr(0, value.find('\n')));
  markup_ += '\n';
}

bool HtmlReader::note_link(const std::string& address, bool is_image) {
  Link link{address, {}, is_image};
  if (text_.overflowed() || !room_.take(link)) return false;
  findings_.links.push_back(std::move(link));
  return true;
}

void HtmlReader::note_waiting_link() {
  if (note_link(waiting_address_, false)) open_link_ = findings_.links.size() - 1;
  label_start_ = text_.view().size();
  waiting_address_.clear();
}

void HtmlReader::end_link() {
  if (open_link_)
    findings_.links[*open_link_].label = utf8_prefix(trim(text_.view().substr(label_start_)), kMaxLabel);
  waiting_address_.clear();
  open_link_.reset();
}

void HtmlReader::break_for(Tag tag) {
  if (tag.flow != Tag::Flow::in_line)
    text_.append_gap(tag.flow == Tag::Flow::block || tag.is_void ? '\n' : ' ');
}

}  // namespace nbmilter
