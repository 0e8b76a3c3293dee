#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/mail/entity.h"
#include "core/mail/excerpter.h"
#include "core/mail/message_reader.h"

namespace nbmilter {

// Decides what an excerpt keeps of each lure in one message, within room that is the lures' own. A small one
// stays as it was sent. A large one gives way to what can be read in it, and a message to its excerpt, so
// that its own attachments are not kept. The part's header is left as it is, so these take its transfer
// encoding.
class LureKeeper {
 public:
  // `nesting` is how many attached messages lie around this one.
  explicit LureKeeper(size_t nesting) : nesting_(nesting) {}

  void feed(const Entity& entity, std::string_view bytes);
  // The body to keep of the lure that was fed: empty, or ending in a line feed.
  std::string finish(const Entity& entity, const MimeWalker& walker);

  Limits limits() const { return limits_; }

 private:
  size_t room() const { return std::min(kMaxLureBytes, room_left_); }
  void feed_message(const Entity& entity, std::string_view bytes);
  void begin_reading(const Entity& entity);
  bool may_reduce();
  std::string kept_of_message(const Entity& entity, const MimeWalker& walker, size_t size);
  std::string kept_of_text(const Entity& entity, size_t size);

  size_t nesting_;
  size_t room_left_ = kMaxAllLureBytes;
  size_t reduced_ = 0;
  Limits limits_;

  // The lure being read.
  std::string as_sent_;
  bool is_dropped_ = false;
  std::unique_ptr<MessageReader> reader_;
  TransferDecoder transfer_;
  std::optional<Excerpter> excerpter_;
};

}  // namespace nbmilter
