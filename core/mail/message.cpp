#include "core/mail/message.h"

#include "core/mail/header_text.h"
#include "core/mail/message_reader.h"
#include "core/text/ascii.h"

namespace nbmilter {

std::string Message::text() const {
  std::string text;
  for (const Part& part : parts) {
    if (!text.empty() && !part.text.empty()) text += '\n';
    text += part.text;
  }
  return text;
}

Message read_message(const Excerpt& excerpt) {
  MessageReader reader;
  reader.feed(excerpt.bytes);
  Message message = reader.finish();
  message.fields = excerpt.fields();
  for (const auto& [name, value] : message.fields) {
    if (message.subject.empty() && equal_ignoring_case(name, "subject"))
      message.subject = decode_header_text(value);
    if (name == kLimitsField) message.limits.add(Limits::from_names(value));
  }
  return message;
}

}  // namespace nbmilter
