// Messages as `postcat` and `doveadm fetch text` print them.
#pragma once

#include <string>
#include <string_view>

#include "core/mailbox/message_receiver.h"

namespace nbmilter {

bool is_postcat_output(std::string_view first_bytes);
bool is_doveadm_output(std::string_view first_bytes);
// With no field "text", or in a format that -f chose.
bool is_other_doveadm_output(std::string_view first_bytes);

// Passes on the messages without the lines that the program put around them. Takes any bytes in pieces of any
// size, in linear time; where the pieces are cut changes nothing.
class OutputSplitter {
 public:
  explicit OutputSplitter(MessageReceiver& receiver) : receiver_(receiver) {}
  virtual ~OutputSplitter() = default;

  void feed(std::string_view bytes);
  // Call it once. False if a message was missing, cut short or not in plain form.
  bool finish();

 protected:
  void begin_message();
  // Drops the open message, and all that follows.
  void give_up() { has_given_up_ = true; }

  MessageReceiver& receiver_;

 private:
  // `ahead` starts with `line`, which is only a piece of a line that is long. Returns how much it has taken.
  virtual size_t take(std::string_view line, std::string_view ahead, bool at_line_start) = 0;
  virtual bool may_end_here() const { return true; }
  void consume(size_t held_back);

  std::string pending_;
  bool at_line_start_ = true;
  bool has_message_ = false;
  bool has_given_up_ = false;
};

class PostcatSplitter : public OutputSplitter {
 public:
  using OutputSplitter::OutputSplitter;

 private:
  size_t take(std::string_view line, std::string_view ahead, bool at_line_start) override;
  bool may_end_here() const override { return last_line_.empty(); }

  std::string last_line_;  // that will end the open message; empty between messages
};

class DoveadmSplitter : public OutputSplitter {
 public:
  using OutputSplitter::OutputSplitter;

 private:
  size_t take(std::string_view line, std::string_view ahead, bool at_line_start) override;

  bool at_start_ = true;
};

}  // namespace nbmilter
