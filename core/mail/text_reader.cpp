#include "core/mail/text_reader.h"

#include <utility>

#include "core/text/armour.h"

namespace nbmilter {

void TextReader::restart(const Entity& entity, std::string_view label, size_t room) {
  is_html_ = entity.content == Entity::Content::html;
  is_lure_ = entity.is_lure;
  awaits_meta_ = is_html_ && label.empty();
  transfer_.restart(entity.encoding);
  charset_.restart(label, is_lure_);
  calendar_.reset();
  flowed_.reset();
  if (entity.content == Entity::Content::calendar) calendar_.emplace();
  if (entity.content == Entity::Content::plain && entity.deletes_flowed_spaces()) flowed_.emplace();
  text_ = VisibleText(room);
}

void TextReader::feed(std::string_view bytes) {
  if (text_.overflowed()) return;
  bytes = transfer_.decode(bytes);
  read_decoded(calendar_ ? calendar_->decode(bytes) : bytes, false);
}

void TextReader::read_decoded(std::string_view bytes, bool is_last) {
  if (awaits_meta_) {
    html_start_ += bytes;
    if (html_start_.size() < kMetaCharsetSpan && !is_last) return;
    awaits_meta_ = false;
    charset_.restart(meta_charset(html_start_), is_lure_);
    read_decoded(std::exchange(html_start_, {}), is_last);
    return;
  }
  const std::string_view utf8 = charset_.decode(bytes, is_last);
  if (is_html_) {
    html_.feed(utf8);
  } else {
    text_.append(flowed_ ? flowed_->join(utf8) : utf8, true);
  }
}

Limits TextReader::finish(Part& part) {
  if (calendar_ && !calendar_->html().empty()) {
    read_decoded("\n", false);
    is_html_ = true;
    read_decoded(calendar_->html(), false);
  }
  read_decoded({}, true);
  Limits limits;
  if (is_html_) {
    HtmlFindings findings = html_.finish();
    part.occasional_text = std::move(findings.occasional_text);
    part.hidden_bytes = findings.hidden_bytes;
    part.links = std::move(findings.links);
    part.markup = std::move(findings.markup);
    if (findings.passed_style_limit) limits.add(Limit::style);
  }
  if (text_.overflowed()) limits.add(Limit::text);
  part.text = text_.take();
  remove_pgp_armour(part.text);
  return limits;
}

}  // namespace nbmilter
