#include "core/mail/message.h"

#include <set>

#include "core/mail/header_text.h"
#include "core/mail/message_reader.h"
#include "core/mail/redirects.h"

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

std::vector<std::string> Message::linked_hosts() const {
  constexpr size_t kMaxWritten = 500;
  std::vector<std::string> addresses;
  for (const Part& part : parts) {
    for (const Link& link : part.links) {
      if (!link.is_image) addresses.push_back(link.address);
    }
  }
  std::ranges::move(written_addresses(text(), kMaxWritten), std::back_inserter(addresses));
  std::vector<std::string> hosts;
  std::set<std::string> seen;
  for (const std::string& address : addresses) {
    for (const WebAddress& destination : destinations_of(address)) {
      if (!destination.host.empty() && destination.scheme != "mailto" && seen.insert(destination.host).second)
        hosts.push_back(destination.host);
    }
  }
  return hosts;
}

Message read_message(const Record& record) {
  MessageReader reader;
  reader.feed(record.excerpt.bytes);
  Message message = reader.finish();
  message.fields = record.excerpt.fields();
  message.raw_body = record.excerpt.body();
  message.subject = decode_header_text(message.field("subject"));
  message.limits.add(record.limits);
  message.arrival = record.arrival;
  return message;
}

}  // namespace nbmilter
