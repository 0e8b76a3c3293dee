#include "core/mail/message.h"

#include "core/mail/header_text.h"
#include "core/mail/message_reader.h"
#include "core/text/ascii.h"

namespace nbmilter {

std::string Message::text() const {
  std::string text;
  for (const Part& part : parts) {
    for (const std::string* piece : {&part.text, &part.occasional_text}) {
      if (!text.empty() && !piece->empty()) text += '\n';
      text += *piece;
    }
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
