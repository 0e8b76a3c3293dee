#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/mail/limits.h"
#include "core/mail/record.h"
#include "core/text/link.h"

namespace nbmilter {

struct Part {
  size_t depth = 0;          // 0 is the message itself
  std::string type;          // lower case, such as "multipart/mixed"
  std::string charset;       // as declared, lower case
  std::string encoding;      // as declared, lower case
  std::string filename;      // UTF-8
  bool is_attached = false;  // not shown as the message's own body
  // It is, or lies in, a half of a multipart/alternative that a usual HTML client does not show.
  bool is_outranked = false;

  // What every reader of a text part sees, or the Subject of an attached message. Valid UTF-8, each run of
  // white space being one space or one line feed.
  std::string text;
  // In the same form, what only some readers see: Outlook's conditional comments, phone layouts, alt text.
  std::string occasional_text;
  size_t hidden_bytes = 0;  // how much text no reader sees, less white space
  // HTML only, and only what is outside hidden elements.
  std::vector<Link> links;
  std::string markup;  // see HtmlFindings
};

// A message as its recipient reads it. It must not outlive its record.
struct Message {
  std::vector<Field> fields;
  std::string_view raw_body;  // undecoded
  std::string subject;        // UTF-8
  std::vector<Part> parts;    // in the order sent, a container before its children
  Limits limits;
  std::optional<Arrival> arrival;  // see Author for what it says of From

  // The value of the first field of this name; empty if there is none.
  std::string_view field(std::string_view name) const { return first_value(fields, name); }
  // The text of all parts, with the occasional text.
  std::string text() const;
  // The hosts that its links and written addresses lead to, each once.
  std::vector<std::string> linked_hosts() const;
};

Message read_message(const Record& record);

}  // namespace nbmilter
