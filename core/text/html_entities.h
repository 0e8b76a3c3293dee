#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// Resolves HTML's character references in a stream, as browsers do.
class EntityDecoder {
 public:
  // In an attribute, "&copy=1" is part of an address.
  explicit EntityDecoder(bool in_attribute) : in_attribute_(in_attribute) {}

  // `is_last` settles a reference that is still open. The result is valid until the next call, and no longer
  // than `text` is.
  std::string_view decode(std::string_view text, bool is_last);

 private:
  bool extend(char c);
  bool resolve(char next);
  bool resolve_number(char next);

  bool in_attribute_;
  std::string reference_;  // from its '&' on
  std::string decoded_;
};

}  // namespace nbmilter
