#pragma once

#include <string>
#include <string_view>

#include "core/mail/excerpt.h"

namespace nbmilter {

// A message's id. It is taken from a closed list of what the sender wrote, so nothing that a release or a
// site learns to leave out can change it. Stores are keyed by it: the list is fixed for good.
std::string identify(const Excerpt& excerpt);

// 32 hexadecimal digits.
std::string digest_of(std::string_view bytes);

}  // namespace nbmilter
