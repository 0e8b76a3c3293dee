#include "core/history/counts.h"

#include <map>
#include <set>

namespace nbmilter {
namespace {

using CountsByDomain = std::map<std::string, MailCounts, std::less<>>;

std::set<std::string> domains_of(const HistoryRow& row) {
  if (row.is_outgoing()) return {std::string(kOutgoing)};
  std::set<std::string> domains;
  for (const std::string& recipient : row.recipients) {
    const std::string domain = domain_of(recipient);
    domains.emplace(domain.empty() || domain.starts_with('(') ? kNoDomain : domain);
  }
  return domains;
}

void add_row(CountsByDomain& by_domain, const HistoryRow& row, const MailCounts& counts) {
  by_domain[std::string(kAllDomains)] += counts;
  for (const std::string& domain : domains_of(row)) by_domain[domain] += counts;
}

bool add_to_existing(Database& history, Day day, std::string_view domain, const MailCounts& counts) {
  return history.execute(
             "UPDATE counts SET messages = messages + $3, tagged = tagged + $4, held = held + $5,"
             " refused = refused + $6, rescued = rescued + $7 WHERE day = $1 AND domain = $2",
             {day, domain, counts.messages, counts.tagged, counts.held, counts.refused, counts.rescued}) != 0;
}

void add_day(Database& history, Day day, const CountsByDomain& by_domain) {
  std::optional<int64_t> room;
  for (const auto& [domain, counts] : by_domain) {
    if (add_to_existing(history, day, domain, counts)) continue;
    if (!room) room = kMaxDomainsADay - history.integer("SELECT count(*) FROM counts WHERE day = $1", {day});
    const std::string_view name = domain.starts_with('(') || --*room >= 0 ? domain : kOtherDomains;
    history.execute("INSERT OR IGNORE INTO counts VALUES ($1, $2, 0, 0, 0, 0, 0)", {day, name});
    add_to_existing(history, day, name, counts);
  }
}

}  // namespace

MailCounts& MailCounts::operator+=(const MailCounts& more) {
  messages += more.messages;
  tagged += more.tagged;
  held += more.held;
  refused += more.refused;
  rescued += more.rescued;
  return *this;
}

void count_rows(Database& history, std::span<const NewRow> rows) {
  std::map<Day, CountsByDomain> by_day;
  for (const auto& [row, packed_record] : rows) {
    const MailCounts one{1, row.action == "tag" ? 1 : 0, row.is_held() ? 1 : 0, row.is_refused() ? 1 : 0};
    add_row(by_day[local_day(row.time)], row, one);
  }
  for (const auto& [day, by_domain] : by_day) {
    // A month of them at most, so that a clock which jumps ahead does not take them all.
    history.execute("DELETE FROM counts WHERE day BETWEEN $1 - 30 AND $1", {day - kCountedDays});
    add_day(history, day, by_domain);
  }
}

void count_rescue(Database& history, const HistoryRow& row) {
  Transaction transaction(history, Access::append);
  if (history.execute("UPDATE texts SET rescued = 1 WHERE row = $1 AND rescued = 0", {row.number}) == 0)
    return;
  CountsByDomain by_domain;
  add_row(by_domain, row, {.rescued = 1});
  add_day(history, local_day(row.time), by_domain);
  transaction.commit();
}

void read_counts(Database& history, DaySpan days,
                 const std::function<void(Day, std::string_view, const MailCounts&)>& take) {
  history.query(
      "SELECT day, domain, messages, tagged, held, refused, rescued FROM counts WHERE day BETWEEN $1 AND $2",
      {days.first, days.last}, [&](const Row& row) {
        take(row.integer(0), row.bytes(1),
             {row.integer(2), row.integer(3), row.integer(4), row.integer(5), row.integer(6)});
      });
}

}  // namespace nbmilter
