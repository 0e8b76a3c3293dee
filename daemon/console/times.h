// Times as the postmaster reads and types them, in the local time zone.
#pragma once

#include <string>
#include <utility>

#include "core/store/store.h"

namespace nbmilter {

// "2027-01-31T14:05:09"
std::string format_time(Timestamp time);
// "3 hours"
std::string format_age(Timestamp age);
// Takes a date, a date and a time, or an age such as "90m", "12h" or "7d". Throws Failure on anything else.
Timestamp parse_time(const std::string& text, Timestamp now);
// Those of --since and --until, either of which may be empty for no limit.
std::pair<Timestamp, Timestamp> parse_span(const std::string& since, const std::string& until, Timestamp now);

}  // namespace nbmilter
