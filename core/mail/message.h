#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/mail/excerpt.h"
#include "core/mail/limits.h"

namespace nbmilter {

// Unfolded and undecoded. Both views point into the excerpt.
struct Field {
  std::string_view name;
  std::string_view value;
};

struct Link {
  std::string address;
  std::string label;      // the start of the text that the reader clicks
  size_t offset = 0;      // where that text begins in the part's text
  bool is_image = false;  // an image's source, not an anchor
};

struct Part {
  size_t depth = 0;      // 0 is the message itself
  std::string type;      // lower case, such as "multipart/mixed"
  std::string charset;   // as declared, lower case
  std::string encoding;  // as declared, lower case
  std::string filename;  // UTF-8
  uint64_t size = 0;     // of an attachment's payload

  // Text parts only. Valid UTF-8, each run of white space being one space or one line feed.
  std::string text;
  // HTML only, and only what is outside hidden elements.
  std::vector<Link> links;
  std::string markup;  // tags and attributes, as "td bgcolor=#ffffff\n"
  // The start of the text that HTML keeps from the reader's eyes.
  std::string hidden_text;
};

// A message as its recipient reads it. It must not outlive its excerpt.
struct Message {
  std::vector<Field> fields;
  std::string subject;      // UTF-8
  std::vector<Part> parts;  // in the order sent, a container before its children
  Limits limits;

  // The visible text of all parts.
  std::string text() const;
};

Message read_message(const Excerpt& excerpt);

}  // namespace nbmilter
