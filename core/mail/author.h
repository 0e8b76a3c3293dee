#pragma once

#include <string>

#include "core/mail/message.h"

namespace nbmilter {

// Who a message says that it is from, and whether to believe it.
struct Author {
  static Author of(const Message& message);

  bool is_verified() const { return authorship == Authorship::verified; }

  std::string address;  // in From, as mail_address gives it; may be empty
  std::string domain;
  Authorship authorship = Authorship::unchecked;
};

}  // namespace nbmilter
