#pragma once

#include "core/mail/record.h"
#include "core/mail/site_marks.h"

namespace nbmilter {

// The message inside SpamAssassin's report (report_safe 1 or 2); any other record comes back as it is.
// For mail that is learned, never for mail that is judged: a sender could put their text in the report.
Record unwrapped(Record record, const SiteMarks& marks);

}  // namespace nbmilter
