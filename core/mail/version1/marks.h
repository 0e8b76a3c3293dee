// What 0.1.0 left out of an excerpt. Its ids rest on these rules, faults included, so they never change.
#pragma once

#include <string_view>

#include "core/mail/site_marks.h"

namespace nbmilter::version1 {

// `name` is in lower case.
bool is_local_field(std::string_view name, const SiteMarks& marks);
bool may_be_own_received(std::string_view value);
std::string_view without_spam_tags(std::string_view subject, const SiteMarks& marks);

}  // namespace nbmilter::version1
