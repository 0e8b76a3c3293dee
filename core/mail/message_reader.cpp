#include "core/mail/message_reader.h"

#include <utility>

#include "core/mail/header_text.h"
#include "core/text/armour.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kSliceBytes = 64 * 1024;
// Each of these layers decodes all that lies in it once more.
constexpr size_t kMaxEncodedMessages = 3;
// Opening a converter is slow beside reading an empty part. Later parts are read as UTF-8.
constexpr size_t kMaxCharsets = 10000;
constexpr size_t kMaxAttachedSubject = 1000;

}  // namespace

MessageReader::MessageReader(Progress* outer, size_t depth, size_t encodings)
    : progress_(outer != nullptr ? *outer : own_), encodings_(encodings), walker_(*this, depth) {}

void MessageReader::feed(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size(); at += kSliceBytes) walker_.feed(bytes.substr(at, kSliceBytes));
}

Message MessageReader::finish() {
  end_walk();
  Message message;
  message.limits = progress_.limits;
  progress_.parts.finish(message);
  return message;
}

void MessageReader::end_walk() {
  walker_.finish();
  progress_.limits.add(walker_.limits());
}

void MessageReader::field(const Entity& entity, std::string_view name, std::string_view value) {
  if (!entity.in_message || progress_.parts.is_full() || !equal_ignoring_case(name, "subject")) return;
  Part* message = progress_.parts.last();
  if (message == nullptr || !message->type.starts_with("message/") || !message->text.empty()) return;
  VisibleText subject(kMaxAttachedSubject);
  subject.append(decode_header_text(value.substr(0, kMaxAttachedSubject)), false);
  message->text = subject.take();
}

void MessageReader::begin_body(const Entity& entity) {
  is_attached_ = entity.in_message || (entity.depth > 0 && entity.is_marked_attached());
  has_text_ = false;
  if (entity.kind != Entity::Kind::encoded_message) return;
  if (encodings_ >= kMaxEncodedMessages || progress_.parts.is_full()) {
    progress_.limits.add(Limit::depth);
    return;
  }
  keep(entity, {}, {});
  transfer_.restart(entity.encoding);
  inner_line_ends_ = {};
  inner_.reset(new MessageReader(&progress_, entity.depth + 1, encodings_ + 1));
}

// Waits for the first bytes, so that a flood of empty parts costs little.
void MessageReader::begin_text(const Entity& entity) {
  is_html_ = entity.type.ends_with("html");  // text/x-amp-html too
  has_text_ = true;
  text_ = VisibleText(progress_.parts.room_for_next_text());
  transfer_.restart(entity.encoding);
  const bool heeds_labels = ++progress_.charsets_opened <= kMaxCharsets;
  const std::string label = heeds_labels ? entity.charset() : "";
  charset_.restart(label);
  awaits_meta_ = heeds_labels && is_html_ && label.empty();
  if (is_html_ && !html_) html_ = std::make_unique<HtmlReader>(text_);
}

void MessageReader::body(const Entity& entity, std::string_view bytes) {
  if (inner_) {
    inner_->feed(inner_line_ends_.convert(transfer_.decode(bytes)));
  } else if (entity.kind != Entity::Kind::attachment) {
    if (!has_text_) begin_text(entity);
    if (!text_.overflowed()) read_text(transfer_.decode(bytes), false);
  }
}

void MessageReader::read_text(std::string_view bytes, bool is_last) {
  if (awaits_meta_) {
    html_start_ += bytes;
    if (html_start_.size() < kMetaCharsetSpan && !is_last) return;
    awaits_meta_ = false;
    charset_.restart(meta_charset(html_start_));
    read_text(std::exchange(html_start_, {}), is_last);
    return;
  }
  const std::string_view utf8 = charset_.decode(bytes, is_last);
  if (is_html_) {
    html_->feed(utf8);
  } else {
    text_.append(utf8, true);
  }
}

void MessageReader::end_body(const Entity& entity, bool has_children) {
  if (inner_) {
    std::exchange(inner_, nullptr)->end_walk();
    return;
  }
  // A preamble is shown only when no part follows it.
  if (!has_text_ || has_children) {
    keep(entity, {}, {});
    return;
  }
  read_text({}, true);
  HtmlFindings findings = is_html_ ? html_->finish() : HtmlFindings{};
  if (text_.overflowed()) progress_.limits.add(Limit::text);
  std::string text = text_.take();
  remove_pgp_armour(text);
  keep(entity, std::move(text), std::move(findings));
}

void MessageReader::keep(const Entity& entity, std::string&& text, HtmlFindings&& findings) {
  Part part;
  part.text = std::move(text);
  part.occasional_text = std::move(findings.occasional_text);
  part.hidden_bytes = findings.hidden_bytes;
  part.links = std::move(findings.links);
  if (!progress_.parts.is_full()) {
    part.depth = entity.depth;
    part.type = entity.type;
    part.charset = entity.charset();
    part.encoding = entity.encoding_name;
    part.filename = entity.filename();
    part.is_attached = is_attached_;
    part.markup = std::move(findings.markup);
  }
  progress_.parts.add(std::move(part));
}

}  // namespace nbmilter
