// The fields that the receiving side adds to a message: none of them may reach an excerpt.
#pragma once

#include <string_view>

#include "core/mail/site_marks.h"

namespace nbmilter {

// True for delivery fields, mail stores' flags and any filter's verdicts. `name` is in lower case.
bool is_local_field(std::string_view name, const SiteMarks& marks);

}  // namespace nbmilter
