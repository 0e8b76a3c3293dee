// What the receiving side adds to a message: none of it may reach an excerpt.
#pragma once

#include <string_view>

#include "core/mail/excerpt.h"

namespace nbmilter {

// True for delivery fields, mail stores' flags and any filter's verdicts. `name` is in lower case.
bool is_local_field(std::string_view name, const SiteMarks& marks);

// Whether Postfix, Sendmail or an LMTP server could have written this Received field. The milter never sees
// the site's own, and a stored message does not say which those are, so an excerpt leaves out all such
// fields down to the first that another program wrote.
bool may_be_own_received(std::string_view value);

// An undecoded Subject without the tags that filters put before it.
std::string_view without_spam_tags(std::string_view subject, const SiteMarks& marks);

}  // namespace nbmilter
