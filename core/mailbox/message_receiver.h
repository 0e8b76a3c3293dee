#pragma once

#include <string_view>

namespace nbmilter {

// Takes the messages that are cut out of one stream, each in pieces.
class MessageReceiver {
 public:
  virtual ~MessageReceiver() = default;
  virtual void append(std::string_view bytes) = 0;
  // `is_live` is false for what a mail program keeps in the file but hides from its user.
  virtual void end_message(bool is_live, bool is_last) = 0;
};

}  // namespace nbmilter
