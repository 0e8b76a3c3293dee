#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

// Unfolded and undecoded.
struct Field {
  std::string_view name;
  std::string_view value;
};

// Empty if no field has that name.
std::string_view first_value(const std::vector<Field>& fields, std::string_view name);

// A message reduced to a bounded RFC 822 text: its header, its MIME skeleton and its text parts as they
// were sent. Attachments other than lures, and all that delivery or a filter adds, are left out, so every
// copy of a message has the same excerpt. It says nothing about itself. Lines end in LF, and the excerpt of
// an excerpt is itself.
struct Excerpt {
  std::string bytes;

  // All that follows the first empty line, undecoded.
  std::string_view body() const;
  std::vector<Field> fields() const;
  // The first field of this name in the header, unfolded and undecoded; empty if there is none.
  std::string_view field(std::string_view name) const { return first_value(fields(), name); }
  // The Date field in Unix seconds. The sender wrote it, so it may be false.
  std::optional<int64_t> date() const;
  bool operator==(const Excerpt&) const = default;
};

}  // namespace nbmilter
