// The types of allowed_from, blocked_from and recipient_senders, in the manner of types.h.
#pragma once

#include "config/value.h"
#include "core/judge/from_lists.h"

namespace nbmilter::types {

struct Authors {
  static std::set<std::string> read(const Value& value);
  static std::string show(const std::set<std::string>& authors);
};

struct AuthorsByRecipient {
  using Map = decltype(FromLists::by_recipient);

  static Map read(const Value& value);
  static std::string show(const Map& lists);
};

}  // namespace nbmilter::types
