#include <fmt/core.h>

#include <array>
#include <bitset>
#include <utility>

#include "core/mail/condensed.h"
#include "core/mail/excerpt.h"
#include "core/mail/line_ends.h"
#include "core/mail/local_marks.h"
#include "core/mail/message_reader.h"
#include "core/mail/mime_walker.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kSliceBytes = 64 * 1024;

// The first of each is kept however full the header is, so that other fields cannot push it out.
constexpr auto kEssentialFields =
    std::to_array<std::string_view>({"content-type", "content-transfer-encoding", "content-disposition",
                                     "subject", "from", "to", "reply-to", "date", "message-id"});

void append_field(std::string& header, std::string_view name, std::string_view value) {
  header.append(name).append(": ").append(value) += '\n';
}

}  // namespace

// Writes the walk's events back out, less what an excerpt leaves out. When the body outgrows its limit, the
// output goes on into a MessageReader, and what that has read is written in its place.
class Excerpter::Writer : public MimeHandler {
 public:
  explicit Writer(const SiteMarks& marks) : marks_(marks) { header_.reserve(4096); }

  void feed(std::string_view bytes) {
    for (size_t at = 0; at < bytes.size(); at += kSliceBytes) {
      walker_.feed(line_ends_.convert(bytes.substr(at, kSliceBytes)));
      condense_if_large();
    }
  }

  Excerpt finish() {
    walker_.finish();
    condense_if_large();
    limits_.add(walker_.limits());
    if (reader_) {
      const Message message = reader_->finish();
      limits_.add(message.limits);
      header_ = condensed_header(header_);
      body_ = condensed_body(message);
    }
    if (limits_.any()) append_field(header_, kLimitsField, limits_.names());
    const std::string_view body = std::string_view(body_).substr(0, body_.find_last_not_of('\n') + 1);
    header_.reserve(header_.size() + body.size() + 2);
    header_.append("\n").append(body).append(body.empty() ? "" : "\n");
    return {std::move(header_)};
  }

 private:
  void field(const Entity& entity, std::string_view name, std::string_view value) override {
    lower_name_ = name;
    make_lower_case(lower_name_);
    const bool is_received = lower_name_ == std::string_view("received");
    if (entity.depth == 0) {
      if (equal_ignoring_case(name, kLimitsField)) limits_.add(Limits::from_names(value));
      if (is_local_field(lower_name_, marks_)) return;
      if (is_received && !past_own_received_ && may_be_own_received(value)) return;
      if (lower_name_ == std::string_view("subject")) value = without_spam_tags(value, marks_);
    } else if (equal_ignoring_case(name, kSizeField)) {
      return;
    }
    // Tagging a message that had no Subject leaves an empty one.
    if (value.empty() || !has_room_for(value)) return;
    append_field(header_of(entity), name, value);
    past_own_received_ = past_own_received_ || is_received;
  }

  bool has_room_for(std::string_view value) {
    const auto essential =
        static_cast<size_t>(std::ranges::find(kEssentialFields, lower_name_) - kEssentialFields.begin());
    if (essential < kEssentialFields.size() && !essentials_seen_[essential]) {
      essentials_seen_.set(essential);
      return true;
    }
    const size_t size = header_size_ + lower_name_.size() + value.size() + 3;
    if (size > kMaxHeaderBytes) {
      limits_.add(Limit::header);
      return false;
    }
    header_size_ = size;
    return true;
  }

  void begin_body(const Entity& entity) override {
    header_size_ = 0;
    essentials_seen_.reset();
    payload_size_ = trailing_line_feeds_ = 0;
    if (entity.kind != Entity::Kind::attachment) end_header(entity);
  }

  void body(const Entity& entity, std::string_view bytes) override {
    if (entity.kind != Entity::Kind::attachment) {
      body_ += bytes;
      return;
    }
    // Mailboxes differ in the empty lines at a message's end, so those do not count.
    const size_t content = bytes.find_last_not_of('\n') + 1;
    if (content > 0) payload_size_ += std::exchange(trailing_line_feeds_, 0) + content;
    trailing_line_feeds_ += bytes.size() - content;
  }

  void end_body(const Entity& entity, bool /*has_children*/) override {
    if (entity.kind != Entity::Kind::attachment) return;
    // A base64 line of 76 characters and its line feed hold 57 bytes.
    const uint64_t decoded =
        entity.encoding == TransferEncoding::base64 ? payload_size_ * 57 / 77 : payload_size_;
    append_field(header_of(entity), kSizeField,
                 std::to_string(payload_size_ > 0 ? decoded : entity.recorded_size));
    end_header(entity);
  }

  void delimiter(std::string_view boundary, bool is_closing) override {
    body_.append("--").append(boundary).append(is_closing ? "--\n" : "\n");
  }

  void epilogue(std::string_view bytes) override { body_ += bytes; }

  std::string& header_of(const Entity& entity) { return entity.depth == 0 ? header_ : body_; }

  void end_header(const Entity& entity) {
    if (entity.depth > 0) body_ += '\n';
  }

  void condense_if_large() {
    if (!reader_) {
      if (body_.size() <= kMaxBodyBytes) return;
      limits_.add(Limit::size);
      reader_ = std::make_unique<MessageReader>();
      reader_->feed(header_);
      reader_->feed("\n");
    }
    reader_->feed(body_);
    body_.clear();
  }

  const SiteMarks& marks_;
  LineEnds line_ends_;
  MimeWalker walker_{*this};
  std::unique_ptr<MessageReader> reader_;
  Limits limits_;
  std::string header_;
  std::string body_;

  std::string lower_name_;
  bool past_own_received_ = false;
  size_t header_size_ = 0;
  std::bitset<kEssentialFields.size()> essentials_seen_;
  uint64_t payload_size_ = 0;
  uint64_t trailing_line_feeds_ = 0;
};

Excerpter::Excerpter(const SiteMarks& marks) : writer_(std::make_unique<Writer>(marks)) {}
Excerpter::Excerpter(Excerpter&& other) noexcept = default;
Excerpter& Excerpter::operator=(Excerpter&& other) noexcept = default;
Excerpter::~Excerpter() = default;

void Excerpter::feed(std::string_view bytes) {
  writer_->feed(bytes);
}

Excerpt Excerpter::finish() {
  return writer_->finish();
}

Excerpt make_excerpt(std::string_view message, const SiteMarks& marks) {
  Excerpter excerpter(marks);
  excerpter.feed(message);
  return excerpter.finish();
}

}  // namespace nbmilter
