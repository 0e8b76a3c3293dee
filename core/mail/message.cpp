#include "core/mail/message.h"

#include "core/mail/header_text.h"
#include "core/mail/message_reader.h"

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

Message read_message(const Record& record) {
  MessageReader reader;
  reader.feed(record.excerpt.bytes);
  Message message = reader.finish();
  message.fields = record.excerpt.fields();
  message.raw_body = record.excerpt.body();
  message.subject = decode_header_text(message.field("subject"));
  message.limits.add(record.limits);
  return message;
}

}  // namespace nbmilter
