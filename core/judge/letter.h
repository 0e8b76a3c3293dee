#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/mail/author.h"

namespace nbmilter {

// What is worth remembering of a message that a user wrote.
struct Letter {
  // To those in its To and Cc, from the address in its From. Nothing if a program wrote it, as with a
  // vacation reply, a bounce or a read receipt.
  static std::optional<Letter> of(const Message& message, std::string user);

  std::string user;
  std::string sender;
  std::vector<std::string> recipients;
  std::string message_id;  // may be empty
};

// Without their angle brackets; of many, the last few.
std::vector<std::string_view> message_ids_in(std::string_view field);

bool is_list_mail(const Message& message);
// Lists that rewrite From pass on anyone's mail under their own domain.
bool is_from_its_list(const Message& message, const Author& author);

}  // namespace nbmilter
