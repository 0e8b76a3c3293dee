#pragma once

#include <string>
#include <string_view>

#include "core/mail/site_marks.h"

namespace nbmilter {

// An undecoded Subject without the tags that filters put at its start, be they inside an encoded word or
// behind "Re:" or a list's name. Where no encoded word holds a tag, the rest stays byte for byte.
std::string without_spam_tags(std::string_view subject, const SiteMarks& marks);

}  // namespace nbmilter
