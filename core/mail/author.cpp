#include "core/mail/author.h"

#include "core/mail/address.h"
#include "core/text/ascii.h"

namespace nbmilter {

Author Author::of(const Message& message) {
  Author author;
  author.address = mail_address(message.field("from"));
  author.domain = author.address.substr(author.address.rfind('@') + 1);
  if (!message.arrival) return author;
  // A signature covers the last From, and a client may show the first. A full header may have lost one.
  const auto is_from = [](const Field& field) { return equal_ignoring_case(field.name, "from"); };
  const bool is_sole =
      std::ranges::count_if(message.fields, is_from) == 1 && !message.limits.has(Limit::header);
  author.authorship = message.arrival->authorship(is_sole ? author.domain : "");
  return author;
}

}  // namespace nbmilter
