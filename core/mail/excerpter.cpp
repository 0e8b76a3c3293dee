#include "core/mail/excerpter.h"

#include <array>
#include <bitset>
#include <utility>

#include "core/mail/condensed.h"
#include "core/mail/line_ends.h"
#include "core/mail/local_marks.h"
#include "core/mail/lure_keeper.h"
#include "core/mail/message_reader.h"
#include "core/mail/mime_walker.h"
#include "core/mail/own_trace.h"
#include "core/mail/stored_arrival.h"
#include "core/mail/subject_tags.h"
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
  Writer(const SiteMarks& marks, size_t nesting) : marks_(marks), lures_(nesting) { header_.reserve(4096); }

  void feed(std::string_view bytes) {
    for (size_t at = 0; at < bytes.size(); at += kSliceBytes) {
      walker_.feed(line_ends_.convert(bytes.substr(at, kSliceBytes)));
      condense_if_large();
    }
  }

  Record finish() {
    walker_.finish();
    condense_if_large();
    limits_.add(walker_.limits());
    limits_.add(lures_.limits());
    if (reader_) {
      const Message message = reader_->finish();
      limits_.add(message.limits);
      header_ = condensed_header(header_);
      body_ = condensed_body(message);
    }
    const std::string_view body = std::string_view(body_).substr(0, body_.find_last_not_of('\n') + 1);
    header_.reserve(header_.size() + body.size() + 2);
    header_.append("\n").append(body).append(body.empty() ? "" : "\n");
    return {{std::move(header_)}, limits_, arrival_.finish()};
  }

 private:
  void field(const Entity& entity, std::string_view name, std::string_view value) override {
    lower_name_ = name;
    make_lower_case(lower_name_);
    if (entity.depth == 0) {
      arrival_.note(lower_name_, value);
      if (value.empty() || is_local_field(lower_name_, marks_) || own_trace_.includes(lower_name_, value))
        return;
      if (lower_name_ == std::string_view("subject")) value = subject_ = without_spam_tags(value, marks_);
    }
    // Tagging a message that had no Subject leaves an empty one.
    if (value.empty() || !has_room_for(value)) return;
    append_field(header_of(entity), name, value);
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
    if (entity.depth > 0) body_ += '\n';
  }

  void body(const Entity& entity, std::string_view bytes) override {
    if (entity.is_lure) {
      lures_.feed(entity, bytes);
    } else if (entity.content != Entity::Content::none) {
      body_ += bytes;
    }
  }

  void end_body(const Entity& entity, bool /*has_children*/) override {
    if (!entity.is_lure) return;
    const std::string kept = lures_.finish(entity, walker_);
    body_ += kept;
    lure_bytes_ += kept.size();
  }

  void delimiter(std::string_view boundary, bool is_closing) override {
    body_.append("--").append(boundary).append(is_closing ? "--\n" : "\n");
  }

  void epilogue(std::string_view bytes) override { body_ += bytes; }

  std::string& header_of(const Entity& entity) { return entity.depth == 0 ? header_ : body_; }

  void condense_if_large() {
    if (!reader_) {
      if (body_.size() - lure_bytes_ <= kMaxBodyBytes) return;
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
  LureKeeper lures_;
  size_t lure_bytes_ = 0;
  Limits limits_;
  std::string header_;
  std::string body_;

  std::string lower_name_;
  std::string subject_;
  OwnTrace own_trace_;
  StoredArrival arrival_{marks_.authentication_servers};
  size_t header_size_ = 0;
  std::bitset<kEssentialFields.size()> essentials_seen_;
};

Excerpter::Excerpter(const SiteMarks& marks, size_t nesting)
    : writer_(std::make_unique<Writer>(marks, nesting)) {}
Excerpter::Excerpter(Excerpter&& other) noexcept = default;
Excerpter& Excerpter::operator=(Excerpter&& other) noexcept = default;
Excerpter::~Excerpter() = default;

void Excerpter::feed(std::string_view bytes) {
  writer_->feed(bytes);
}

Record Excerpter::finish() {
  return writer_->finish();
}

Record make_record(std::string_view message, const SiteMarks& marks) {
  Excerpter excerpter(marks);
  excerpter.feed(message);
  return excerpter.finish();
}

}  // namespace nbmilter
