#include "core/store/report_counts.h"

namespace nbmilter {

// Every host takes the rows in the map's order, so no two can deadlock.
void add_report_counts(Database& store, const ReportCounts& counts) {
  for (const auto& [key, count] : counts) {
    store.execute(
        "INSERT INTO report_counts VALUES ($1, $2, $3, $4) ON CONFLICT (day, domain)"
        " DO UPDATE SET ham = report_counts.ham + $3, spam = report_counts.spam + $4",
        {key.first, key.second, count.ham, count.spam});
  }
}

ReportCounts read_report_counts(Database& store, DaySpan days) {
  ReportCounts counts;
  store.query(
      "SELECT day, domain, ham, spam FROM report_counts WHERE day BETWEEN $1 AND $2", {days.first, days.last},
      [&](const Row& row) { counts[{row.integer(0), row.text(1)}] = {row.integer(2), row.integer(3)}; });
  return counts;
}

}  // namespace nbmilter
