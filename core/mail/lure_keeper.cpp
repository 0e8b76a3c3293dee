#include "core/mail/lure_keeper.h"

#include <fmt/format.h>

#include <utility>

#include "core/mail/condensed.h"
#include "core/mail/transfer_encoder.h"
#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

// It outranks the charset that the part declares.
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Each line gets a start, so that none can pass for a delimiter.
std::string with_line_starts(std::string_view text, std::string_view start) {
  std::string lines;
  while (!text.empty()) lines.append(start).append(take_until(text, '\n')) += '\n';
  return lines;
}

std::string calendar_of(const Part& part) {
  std::string lines = part.text + "\n" + part.occasional_text;
  for (const Link& link : part.links) lines.append("\n").append(link.address);
  std::ranges::replace(lines, '\\', '/');
  // The mark goes inside the first value, since only values are decoded.
  return with_line_starts(std::string(kByteOrderMark) + lines, "DESCRIPTION:");
}

Part as_one_part(const Message& message) {
  Part all;
  all.text = message.subject;
  for (const Part& part : message.parts) {
    (part.is_outranked ? all.occasional_text : all.text) += "\n" + part.text;
    all.occasional_text += "\n" + part.occasional_text;
    all.hidden_bytes += part.hidden_bytes;
    all.links.insert(all.links.end(), part.links.begin(), part.links.end());
  }
  return all;
}

bool holds_delimiter(std::string_view text, const MimeWalker& walker) {
  while (!text.empty()) {
    if (walker.is_delimiter(take_until(text, '\n'))) return true;
  }
  return false;
}

std::string cut(std::string_view text, size_t size) {
  text = utf8_prefix(text, size - 1);
  return std::string(text.substr(0, text.find_last_not_of(" \n") + 1)) + "\n";
}

}  // namespace

void LureKeeper::feed(const Entity& entity, std::string_view bytes) {
  if (is_dropped_) return;
  if (entity.content == Entity::Content::message) {
    feed_message(entity, bytes);
  } else if (reader_) {
    reader_->feed(bytes);
  } else {
    as_sent_ += bytes;
    if (as_sent_.size() > room()) begin_reading(entity);
  }
}

bool LureKeeper::may_reduce() {
  constexpr size_t kLeastUsefulRoom = 1024;
  is_dropped_ = ++reduced_ > kMaxParts || room_left_ < kLeastUsefulRoom;
  if (is_dropped_) limits_.add(Limit::size);
  return !is_dropped_;
}

void LureKeeper::feed_message(const Entity& entity, std::string_view bytes) {
  if (nesting_ >= kMaxEncodedMessages) {
    limits_.add(Limit::depth);
    return;
  }
  if (!excerpter_) {
    if (!may_reduce()) return;
    static const SiteMarks kNoMarks;
    excerpter_.emplace(kNoMarks, nesting_ + 1);
    transfer_.restart(entity.encoding);
  }
  excerpter_->feed(transfer_.decode(bytes));
}

void LureKeeper::begin_reading(const Entity& entity) {
  const std::string start = std::exchange(as_sent_, {});
  if (!may_reduce()) return;
  limits_.add(Limit::size);
  reader_ = std::make_unique<MessageReader>(1);
  reader_->feed(fmt::format("Content-Type: {}\nContent-Disposition: {}\nContent-Transfer-Encoding: {}\n\n",
                            entity.type_field, entity.disposition_field, entity.encoding_name));
  reader_->feed(start);
}

std::string LureKeeper::finish(const Entity& entity, const MimeWalker& walker) {
  std::string kept = std::exchange(as_sent_, {});
  const size_t size = bytes_that_fit(room(), entity.encoding);
  if (excerpter_) kept = transfer_encoded(kept_of_message(entity, walker, size), entity.encoding);
  if (reader_) kept = transfer_encoded(kept_of_text(entity, size), entity.encoding);
  is_dropped_ = false;
  room_left_ -= kept.size();
  return kept;
}

std::string LureKeeper::kept_of_message(const Entity& entity, const MimeWalker& walker, size_t size) {
  Record record = excerpter_->finish();
  excerpter_.reset();
  limits_.add(record.limits);
  std::string& excerpt = record.excerpt.bytes;
  const bool would_end_part = entity.encoding == TransferEncoding::none && holds_delimiter(excerpt, walker);
  if (excerpt.size() <= size && !would_end_part) return std::move(excerpt);
  if (excerpt.size() > size) limits_.add(Limit::size);
  const std::string html = with_line_starts(condensed_html(as_one_part(read_message(record))), " ");
  return cut("Content-Type: text/html; charset=utf-8\n\n" + html, size);
}

std::string LureKeeper::kept_of_text(const Entity& entity, size_t size) {
  const Message message = std::exchange(reader_, nullptr)->finish();
  limits_.add(message.limits);
  const Part& part = message.parts.front();
  if (entity.content == Entity::Content::calendar) return cut(calendar_of(part), size);
  const std::string text = entity.content == Entity::Content::html ? condensed_html(part) : part.text;
  return cut(std::string(kByteOrderMark) + with_line_starts(text, " "), size);
}

}  // namespace nbmilter
