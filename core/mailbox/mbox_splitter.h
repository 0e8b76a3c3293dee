#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/mailbox/message_receiver.h"

namespace nbmilter {

// Cuts an mbox into messages, drops their From_ lines and undoes mboxrd quoting.
// Takes any bytes in pieces of any size, in linear time; where the pieces are cut changes nothing.
class MboxSplitter {
 public:
  enum class Messages : uint8_t { one, many };

  // The first line is taken for a From_ line. With Messages::one, no later line is.
  MboxSplitter(MessageReceiver& receiver, Messages messages) : receiver_(receiver), messages_(messages) {}

  void feed(std::string_view bytes);
  // Ends the last message. Call it once.
  void finish();

 private:
  enum class Place : uint8_t { file_start, after_from_line, header, body };
  enum class Writer : uint8_t { other, thunderbird, imap_server };

  void consume(size_t held_back);
  bool is_separator(std::string_view line, std::string_view following) const;
  void begin_message(std::string_view from_line);
  void note_line(std::string_view line);

  MessageReceiver& receiver_;
  Messages messages_;
  std::string pending_;
  bool at_line_start_ = true;
  bool after_empty_line_ = false;
  bool from_lines_are_dated_ = true;
  Place place_ = Place::file_start;
  Writer writer_ = Writer::other;
  bool is_live_ = true;
};

}  // namespace nbmilter
