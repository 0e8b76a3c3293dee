#include "core/text/html_tokenizer.h"

#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxName = 32;
constexpr size_t kSpare = 4;  // room for one character

bool ends_name(char c) {
  return is_space(c) || c == '/' || c == '>';
}

// These return false if `html` ran out first.
template <class Predicate>
bool skip_while(std::string_view& html, Predicate skipped) {
  html.remove_prefix(static_cast<size_t>(std::ranges::find_if_not(html, skipped) - html.begin()));
  return !html.empty();
}

template <class Predicate>
bool read_name(std::string_view& html, std::string& name, Predicate ends) {
  for (; !html.empty() && !ends(html.front()); html.remove_prefix(1)) {
    if (name.size() < kMaxName) name += to_lower(html.front());
  }
  return !html.empty();
}

}  // namespace

void HtmlTokenizer::feed(std::string_view html) {
  while (!html.empty()) {
    switch (state_) {
      case State::text:
        read_text(html);
        break;
      case State::tag_open:
        read_tag_open(html);
        break;
      case State::closing_tag_open:
        read_closing_tag_open(html);
        break;
      case State::tag_name:
        read_tag_name(html);
        break;
      case State::before_attribute:
        read_before_attribute(html);
        break;
      case State::attribute_name:
        read_attribute_name(html);
        break;
      case State::after_attribute_name:
        read_after_attribute_name(html);
        break;
      case State::before_value:
        read_before_value(html);
        break;
      case State::value:
        read_value(html);
        break;
      case State::declaration:
        read_declaration(html);
        break;
      case State::comment:
        read_comment(html);
        break;
      case State::raw_text:
        read_raw_text(html);
        break;
      case State::bogus_comment:
        read_bogus_comment(html);
        break;
    }
  }
}

void HtmlTokenizer::finish() {
  emit_text(text_entities_.decode({}, true));
  state_ = State::text;
  partial_end_tag_.clear();
}

void HtmlTokenizer::read_text(std::string_view& html) {
  const size_t end = html.front() == '<' ? 0 : html.find('<');
  const bool meets_tag = end != std::string_view::npos;
  emit_text(text_entities_.decode(html.substr(0, end), meets_tag));
  html.remove_prefix(meets_tag ? end + 1 : html.size());
  if (meets_tag) state_ = State::tag_open;
}

void HtmlTokenizer::read_tag_open(std::string_view& html) {
  const char c = html.front();
  value_.clear();
  if (is_letter(c)) {
    start_tag_name(false);
  } else if (c == '/' || c == '!') {
    html.remove_prefix(1);
    dashes_ = 0;
    state_ = c == '/' ? State::closing_tag_open : State::declaration;
  } else if (c == '?') {
    state_ = State::bogus_comment;
  } else {
    emit_text("<");
    state_ = State::text;
  }
}

void HtmlTokenizer::read_closing_tag_open(std::string_view& html) {
  if (is_letter(html.front())) {
    start_tag_name(true);
  } else {
    state_ = State::bogus_comment;
  }
}

void HtmlTokenizer::start_tag_name(bool is_closing) {
  tag_.clear();
  is_closing_ = is_closing;
  closes_itself_ = false;
  state_ = State::tag_name;
}

void HtmlTokenizer::read_tag_name(std::string_view& html) {
  if (!read_name(html, tag_, ends_name)) return;
  if (!is_closing_) handler_.begin_tag(tag_);
  state_ = State::before_attribute;
}

void HtmlTokenizer::read_before_attribute(std::string_view& html) {
  while (is_space(html.front()) || html.front() == '/') {
    closes_itself_ = html.front() == '/';
    html.remove_prefix(1);
    if (html.empty()) return;
  }
  const char c = html.front();
  html.remove_prefix(1);
  if (c == '>') {
    emit_tag();
    return;
  }
  closes_itself_ = false;
  name_.clear();
  name_ += to_lower(c);
  state_ = State::attribute_name;
}

void HtmlTokenizer::read_attribute_name(std::string_view& html) {
  if (read_name(html, name_, [](char c) { return ends_name(c) || c == '='; }))
    state_ = State::after_attribute_name;
}

void HtmlTokenizer::read_after_attribute_name(std::string_view& html) {
  if (!skip_while(html, is_space)) return;
  if (html.front() == '=') {
    html.remove_prefix(1);
    state_ = State::before_value;
  } else {
    emit_attribute({});
  }
}

void HtmlTokenizer::read_before_value(std::string_view& html) {
  if (!skip_while(html, is_space)) return;
  quote_ = html.front() == '"' || html.front() == '\'' ? html.front() : '\0';
  if (quote_ != 0) html.remove_prefix(1);
  value_.clear();
  state_ = State::value;
}

void HtmlTokenizer::read_value(std::string_view& html) {
  const std::string_view start = html;
  if (quote_ != 0) {
    html.remove_prefix(std::min(html.size(), html.find(quote_)));
  } else {
    skip_while(html, [](char c) { return !is_space(c) && c != '>'; });
  }
  const std::string_view value = start.substr(0, start.size() - html.size());
  const bool is_whole = !html.empty() && value_.empty() && value.size() <= kMaxValue;
  if (!is_whole) gather(value);
  if (html.empty()) return;
  if (quote_ != 0) html.remove_prefix(1);
  emit_attribute(is_whole ? value : gathered());
}

void HtmlTokenizer::gather(std::string_view text) {
  value_ += text;
  if (value_.size() > 2 * kMaxValue)
    value_.erase(kMaxValue / 2 + kSpare, value_.size() - kMaxValue - 2 * kSpare);
}

std::string_view HtmlTokenizer::gathered() {
  if (value_.size() <= kMaxValue) return value_;
  // Whole characters stay, with a mark between them that no host name has.
  const size_t head = utf8_prefix(value_, kMaxValue / 2).size();
  const size_t tail = utf8_prefix(value_, value_.size() - kMaxValue / 2).size();
  return value_.replace(head, tail - head, " ^ ^ ");
}

void HtmlTokenizer::read_declaration(std::string_view& html) {
  if (html.front() != '-') {
    if (dashes_ > 0) value_ = "-";
    state_ = State::bogus_comment;
    return;
  }
  html.remove_prefix(1);
  if (++dashes_ < 2) return;
  state_ = State::comment;
  comment_may_end_ = true;  // "<!-->" is a whole comment
}

void HtmlTokenizer::read_comment(std::string_view& html) {
  const std::string_view start = html;
  bool has_ended = false;
  while (!html.empty() && !has_ended) {
    if (dashes_ == 0 && !comment_may_end_) {
      html.remove_prefix(std::min(html.size(), html.find('-')));
      if (html.empty()) break;
    }
    const char c = html.front();
    html.remove_prefix(1);
    has_ended = c == '>' && comment_may_end_;
    comment_may_end_ = (c == '-' && dashes_ >= 1) || (c == '!' && dashes_ >= 2);
    dashes_ = c == '-' ? std::min(dashes_ + 1, 2) : 0;
  }
  gather(start.substr(0, start.size() - html.size()));
  if (!has_ended) return;
  value_.resize(value_.size() - std::min<size_t>(value_.size(), 3));  // "-->"
  emit_comment();
}

void HtmlTokenizer::read_bogus_comment(std::string_view& html) {
  const bool has_ended = html.contains('>');
  gather(take_until(html, '>'));
  if (has_ended) emit_comment();
}

void HtmlTokenizer::emit_comment() {
  state_ = State::text;
  handler_.comment(gathered());
}

void HtmlTokenizer::read_raw_text(std::string_view& html) {
  if (partial_end_tag_.empty()) {
    const std::string_view text = content_ == HtmlContent::the_rest ? html : html.substr(0, html.find('<'));
    emit_raw_text(text);
    html.remove_prefix(text.size());
    if (html.empty()) return;
  }
  const size_t matched = partial_end_tag_.size();
  const char c = html.front();
  if (matched == tag_.size() + 2 && ends_name(c)) {
    is_closing_ = true;
    state_ = State::before_attribute;
  } else if (matched < tag_.size() + 2 && to_lower(c) == (matched < 2 ? "</"[matched] : tag_[matched - 2])) {
    partial_end_tag_ += c;
    html.remove_prefix(1);
    return;
  } else {
    emit_raw_text(partial_end_tag_);
  }
  partial_end_tag_.clear();
}

void HtmlTokenizer::emit_text(std::string_view text) {
  if (!text.empty()) handler_.text(text);
}

void HtmlTokenizer::emit_raw_text(std::string_view text) {
  if (content_ == HtmlContent::unshown) {
    handler_.unshown_text(text);
  } else {
    emit_text(text);
  }
}

void HtmlTokenizer::emit_attribute(std::string_view value) {
  if (!is_closing_) handler_.attribute(name_, value_entities_.decode(value, true));
  state_ = State::before_attribute;
}

void HtmlTokenizer::emit_tag() {
  if (is_closing_) handler_.closing_tag(tag_);
  content_ = is_closing_ ? HtmlContent::markup : handler_.end_of_tag(closes_itself_);
  state_ = content_ == HtmlContent::markup ? State::text : State::raw_text;
}

}  // namespace nbmilter
