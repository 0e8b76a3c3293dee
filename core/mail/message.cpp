#include "core/mail/message.h"

#include <set>

#include "core/mail/header_text.h"
#include "core/mail/message_reader.h"
#include "core/mail/redirects.h"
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
  std::vector<Field> fields = record.excerpt.fields();
  const std::string_view body = record.excerpt.body();
  // The header is already split, and the reader needs only what it says of the body.
  std::string header;
  for (const auto& [name, value] : fields) {
    if (starts_ignoring_case(name, "content-")) header.append(name).append(": ").append(value) += '\n';
  }
  MessageReader reader;
  reader.feed(header += '\n');
  reader.feed(body);
  Message message = reader.finish();
  message.fields = std::move(fields);
  message.raw_body = body;
  message.subject = decode_header_text(message.field("subject"));
  message.limits.add(record.limits);
  message.arrival = record.arrival;
  return message;
}

}  // namespace nbmilter
