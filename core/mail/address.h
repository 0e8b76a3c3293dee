// The addresses in fields such as From.
#pragma once

#include <string>
#include <string_view>

#include "core/text/host.h"

namespace nbmilter {

// The first mailbox's address in an undecoded field, as "user@example.org": in lower case, with a canonical
// host, and without display name, comments or route. Empty if it has none.
std::string mail_address(std::string_view field);

// The same, and moves `field` past it, so that a list can be read one by one.
std::string take_mail_address(std::string_view& field);

// The domain of that address.
std::string mail_domain(std::string_view field);

}  // namespace nbmilter
