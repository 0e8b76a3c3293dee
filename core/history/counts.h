// How much mail met each fate, by day and domain. The counts name no person, and outlive the rows.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/history/history.h"
#include "core/store/days.h"

namespace nbmilter {

inline constexpr Day kCountedDays = 800;
inline constexpr int64_t kMaxDomainsADay = 5000;

// In place of a domain. A message counts once under kAllDomains, and once in each domain that it was for.
inline constexpr std::string_view kAllDomains = "(all)";
inline constexpr std::string_view kOutgoing = "(outgoing)";
inline constexpr std::string_view kNoDomain = "(no domain)";
inline constexpr std::string_view kOtherDomains = "(other)";  // those past kMaxDomainsADay

struct MailCounts {
  int64_t messages = 0;
  int64_t tagged = 0;
  int64_t held = 0;
  int64_t refused = 0;
  int64_t rescued = 0;  // held or refused, and then taught as ham by the postmaster

  int64_t spam() const { return tagged + held + refused; }
  MailCounts& operator+=(const MailCounts& more);
};

// Inside the caller's transaction.
void count_rows(Database& history, std::span<const NewRow> rows);
// A row counts once, and only while its text is kept.
void count_rescue(Database& history, const HistoryRow& row);

void read_counts(Database& history, DaySpan days,
                 const std::function<void(Day, std::string_view domain, const MailCounts&)>& take);

}  // namespace nbmilter
