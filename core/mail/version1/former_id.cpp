#include "core/mail/version1/former_id.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/mail/condensed.h"
#include "core/mail/identity.h"
#include "core/mail/version1/marks.h"
#include "core/text/ascii.h"

namespace nbmilter::version1 {
namespace {

constexpr size_t kHeaderRoom = 64 * 1024;
constexpr size_t kBodyRoom = 1024 * 1024;
constexpr std::string_view kLimitsField = "X-Nbmilter-Limits";
constexpr std::string_view kSizeField = "X-Nbmilter-Size";
constexpr auto kEssentialFields =
    std::to_array<std::string_view>({"content-type", "content-transfer-encoding", "content-disposition",
                                     "subject", "from", "to", "reply-to", "date", "message-id"});

std::string id_of_header(const Excerpt& excerpt) {
  std::string kept;
  for (const auto& [name, value] : excerpt.fields()) {
    if (!starts_ignoring_case(name, "content-") && !starts_ignoring_case(name, "x-nbmilter-"))
      kept.append(name).append(value);
  }
  return digest_of(kept);
}

}  // namespace

std::string former_id(const Excerpt& excerpt) {
  return is_condensed(excerpt) ? id_of_header(excerpt) : digest_of(excerpt.bytes);
}

std::string without_sizes(std::string_view excerpt) {
  std::string kept;
  while (!excerpt.empty()) {
    const std::string_view line = take_until(excerpt, '\n');
    if (!line.starts_with("X-Nbmilter-Size: ")) kept.append(line) += '\n';
  }
  return kept;
}

std::string FormerIdMaker::finish() {
  walker_.finish();
  if (body_.size() > kBodyRoom) return id_of_header({header_});
  limits_.add(walker_.limits());
  if (limits_.any()) header_ += fmt::format("{}: {}\n", kLimitsField, limits_.names());
  body_.resize(body_.find_last_not_of('\n') + 1);
  return former_id({header_ + '\n' + body_ + (body_.empty() ? "" : "\n")});
}

void FormerIdMaker::field(const Entity& entity, std::string_view name, std::string_view value) {
  const std::string lower_name = lower_case(name);
  const bool is_received = lower_name == "received";
  if (entity.depth == 0) {
    if (equal_ignoring_case(name, kLimitsField)) limits_.add(Limits::from_names(value));
    if (version1::is_local_field(lower_name, marks_)) return;
    if (is_received && !is_past_own_received_ && may_be_own_received(value)) return;
    if (lower_name == "subject") value = version1::without_spam_tags(value, marks_);
  } else if (equal_ignoring_case(name, kSizeField)) {
    return;
  }
  if (value.empty() || !has_room_for(lower_name, value)) return;
  add_field(entity, name, value);
  is_past_own_received_ = is_past_own_received_ || is_received;
}

bool FormerIdMaker::has_room_for(std::string_view lower_name, std::string_view value) {
  const auto essential =
      static_cast<size_t>(std::ranges::find(kEssentialFields, lower_name) - kEssentialFields.begin());
  if (essential < kEssentialFields.size() && !essentials_seen_[essential]) {
    essentials_seen_.set(essential);
    return true;
  }
  const size_t size = header_size_ + lower_name.size() + value.size() + 3;
  if (size > kHeaderRoom) {
    limits_.add(Limit::header);
    return false;
  }
  header_size_ = size;
  return true;
}

void FormerIdMaker::begin_body(const Entity& entity) {
  header_size_ = payload_size_ = trailing_line_feeds_ = 0;
  essentials_seen_.reset();
  if (entity.kind != Entity::Kind::attachment && entity.depth > 0) add_to_body("\n");
}

void FormerIdMaker::body(const Entity& entity, std::string_view bytes) {
  if (entity.kind != Entity::Kind::attachment) return add_to_body(bytes);
  const size_t content = bytes.find_last_not_of('\n') + 1;
  if (content > 0) payload_size_ += std::exchange(trailing_line_feeds_, 0) + content;
  trailing_line_feeds_ += bytes.size() - content;
}

void FormerIdMaker::end_body(const Entity& entity, bool /*has_children*/) {
  if (entity.kind != Entity::Kind::attachment) return;
  const bool is_base64 = entity.encoding == TransferEncoding::base64;
  add_field(entity, kSizeField, std::to_string(is_base64 ? payload_size_ * 57 / 77 : payload_size_));
  if (entity.depth > 0) add_to_body("\n");
}

void FormerIdMaker::delimiter(std::string_view boundary, bool is_closing) {
  add_to_body(fmt::format("--{}{}\n", boundary, is_closing ? "--" : ""));
}

void FormerIdMaker::add_field(const Entity& entity, std::string_view name, std::string_view value) {
  const std::string line = fmt::format("{}: {}\n", name, value);
  if (entity.depth > 0) return add_to_body(line);
  header_ += line;
}

void FormerIdMaker::add_to_body(std::string_view bytes) {
  if (body_.size() <= kBodyRoom) body_ += bytes;
}

}  // namespace nbmilter::version1
