#include "core/mail/message_reader.h"

#include <utility>

#include "core/mail/header_text.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kReadSliceBytes = 64 * 1024;
// Opening a converter is slow beside reading an empty part. Later parts are read as UTF-8.
constexpr size_t kMaxCharsets = 10000;
constexpr size_t kMaxAttachedSubject = 1000;

}  // namespace

MessageReader::MessageReader(Progress* outer, size_t depth, size_t encodings)
    : progress_(outer != nullptr ? *outer : own_), encodings_(encodings), walker_(*this, depth) {}

void MessageReader::feed(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size(); at += kReadSliceBytes)
    walker_.feed(bytes.substr(at, kReadSliceBytes));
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
  if (!std::exchange(progress_.awaits_subject, false)) return;
  VisibleText subject(kMaxAttachedSubject);
  subject.append(decode_header_text(value.substr(0, kMaxAttachedSubject)), false);
  progress_.parts.last().text = subject.take();
}

void MessageReader::begin_body(const Entity& entity) {
  has_text_ = false;
  if (entity.content != Entity::Content::message) return;
  if (encodings_ >= kMaxEncodedMessages || progress_.parts.is_full()) {
    progress_.limits.add(Limit::depth);
    return;
  }
  keep(entity, {});
  inner_transfer_.restart(entity.encoding);
  inner_line_ends_ = {};
  inner_.reset(new MessageReader(&progress_, entity.depth + 1, encodings_ + 1));
}

// Reading waits for the first bytes, so that a flood of empty parts costs little.
void MessageReader::body(const Entity& entity, std::string_view bytes) {
  if (inner_) {
    inner_->feed(inner_line_ends_.convert(inner_transfer_.decode(bytes)));
  } else if (entity.content != Entity::Content::none) {
    if (!std::exchange(has_text_, true)) {
      const bool heeds_label = ++progress_.charsets_opened <= kMaxCharsets;
      text_.restart(entity, heeds_label ? entity.charset() : "utf-8", progress_.parts.room_for_next_text());
    }
    text_.feed(bytes);
  }
}

void MessageReader::end_body(const Entity& entity, bool has_children) {
  if (inner_) {
    std::exchange(inner_, nullptr)->end_walk();
    return;
  }
  Part part;
  // A preamble is shown only when no part follows it.
  if (has_text_ && !has_children) progress_.limits.add(text_.finish(part));
  keep(entity, std::move(part));
}

void MessageReader::keep(const Entity& entity, Part&& part) {
  if (!progress_.parts.is_full()) {
    part.depth = entity.depth;
    part.type = entity.type;
    part.charset = entity.charset();
    part.encoding = entity.encoding_name;
    part.filename = entity.filename();
    part.is_attached =
        entity.in_message || (entity.depth > 0 && (entity.is_lure || entity.is_marked_attached()));
  }
  progress_.awaits_subject =
      entity.kind == Entity::Kind::message || entity.content == Entity::Content::message;
  progress_.parts.add(std::move(part));
}

}  // namespace nbmilter
