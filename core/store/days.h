// The days by which mail and corrections are counted: those of the local calendar, numbered from 1970.
#pragma once

#include <string>

#include "core/store/store.h"

namespace nbmilter {

using Day = int64_t;

struct DaySpan {
  Day first = 0;
  Day last = 0;
};

Day local_day(Timestamp time);
// "2027-01-31"
std::string format_day(Day day);

}  // namespace nbmilter
