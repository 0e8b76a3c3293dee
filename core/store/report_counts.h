// How many reports users made, by day and by their domain. The counts outlive the labels, and name no person.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "core/store/days.h"

namespace nbmilter {

struct ReportCount {
  int64_t ham = 0;
  int64_t spam = 0;
};

// The domain is empty for users whose names have none.
using ReportCounts = std::map<std::pair<Day, std::string>, ReportCount>;

// Inside the caller's transaction.
void add_report_counts(Database& store, const ReportCounts& counts);
ReportCounts read_report_counts(Database& store, DaySpan days);

}  // namespace nbmilter
