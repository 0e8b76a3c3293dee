#pragma once

#include <memory>

#include "core/mail/line_ends.h"
#include "core/mail/message.h"
#include "core/mail/mime_walker.h"
#include "core/mail/part_list.h"
#include "core/mail/text_reader.h"

namespace nbmilter {

// Reads the parts of a message from a stream with LF line ends, in bounded memory.
class MessageReader : private MimeHandler {
 public:
  // `depth` is more than 0 for what is attached to another message.
  explicit MessageReader(size_t depth = 0) : MessageReader(nullptr, depth, 0) {}
  MessageReader(const MessageReader&) = delete;

  void feed(std::string_view bytes);
  // The message's parts and limits; not its header.
  Message finish();

 private:
  // Shared with the readers of encoded messages inside this one.
  struct Progress {
    PartList parts;
    Limits limits;
    bool awaits_subject = false;  // the last part is an attached message
    size_t charsets_opened = 0;
  };

  MessageReader(Progress* outer, size_t depth, size_t encodings);

  void field(const Entity& entity, std::string_view name, std::string_view value) override;
  void begin_body(const Entity& entity) override;
  void body(const Entity& entity, std::string_view bytes) override;
  void end_body(const Entity& entity, bool has_children) override;
  void end_walk();
  void keep(const Entity& entity, Part&& part);

  Progress own_;
  Progress& progress_;
  size_t encodings_;  // encoded messages around this one
  MimeWalker walker_;

  // The part being read.
  bool has_text_ = false;
  TextReader text_;
  TransferDecoder inner_transfer_;
  LineEnds inner_line_ends_;
  std::unique_ptr<MessageReader> inner_;
};

}  // namespace nbmilter
