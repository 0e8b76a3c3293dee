#pragma once

#include <memory>

#include "core/mail/line_ends.h"
#include "core/mail/message.h"
#include "core/mail/mime_walker.h"
#include "core/mail/part_list.h"
#include "core/mail/transfer_decoder.h"
#include "core/text/charset.h"
#include "core/text/html_reader.h"
#include "core/text/visible_text.h"

namespace nbmilter {

// Reads the parts of a message from a stream with LF line ends, in bounded memory.
class MessageReader : private MimeHandler {
 public:
  MessageReader() : MessageReader(nullptr, 0, 0) {}
  MessageReader(const MessageReader&) = delete;

  void feed(std::string_view bytes);
  // The message's parts and limits; not its header.
  Message finish();

 private:
  // Shared with the readers of encoded messages inside this one.
  struct Progress {
    PartList parts;
    Limits limits;
    size_t charsets_opened = 0;
  };

  MessageReader(Progress* outer, size_t depth, size_t encodings);

  void field(const Entity& entity, std::string_view name, std::string_view value) override;
  void begin_body(const Entity& entity) override;
  void body(const Entity& entity, std::string_view bytes) override;
  void end_body(const Entity& entity, bool has_children) override;
  void end_walk();
  void begin_text(const Entity& entity);
  void read_text(std::string_view bytes, bool is_last);
  void keep(const Entity& entity, std::string&& text, HtmlFindings&& findings);

  Progress own_;
  Progress& progress_;
  size_t encodings_;  // encoded messages around this one
  MimeWalker walker_;

  // The part being read.
  bool is_attached_ = false;
  bool has_text_ = false;
  TransferDecoder transfer_;
  CharsetDecoder charset_;
  VisibleText text_;
  bool is_html_ = false;
  bool awaits_meta_ = false;  // only the HTML itself can declare its charset
  std::string html_start_;
  std::unique_ptr<HtmlReader> html_;
  LineEnds inner_line_ends_;
  std::unique_ptr<MessageReader> inner_;
};

}  // namespace nbmilter
