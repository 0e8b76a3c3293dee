// The counts of mail and of its corrections, as tables and as a page.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/evaluation/table.h"
#include "core/history/counts.h"

namespace nbmilter {

struct MailTally {
  MailCounts mail;
  int64_t outgoing = 0;      // of those messages
  int64_t reported_ham = 0;  // by users
  int64_t reported_spam = 0;

  MailTally& operator+=(const MailTally& more);

  int64_t not_spam() const { return reported_ham + mail.rescued; }
  // As far as corrections show: the share of wanted incoming mail that was flagged, and of spam that was
  // not. NaN if there was none.
  double ham_flagged() const;
  double spam_missed() const;
};

struct Stats {
  DaySpan days;
  std::string domain = {};  // if it is not empty, the only one that counts
  // False if the corrections are also those of other hosts' mail, so that they give no rates.
  bool has_rates = true;
  std::map<Day, MailTally> by_day = {};
  std::map<std::string, MailTally> by_domain = {};

  void add_mail(Day day, std::string_view its_domain, const MailCounts& counts);
  void add_report(Day day, std::string_view its_domain, const MailTally& reports);
  MailTally total() const;
};

enum class Grouping : uint8_t { day, domain };

// For people, with a total.
Table stats_table(const Stats& stats, Grouping grouping);
// For programs: names for keys, and the rates as fractions.
Table stats_data(const Stats& stats, Grouping grouping);
std::vector<std::string> stats_summary(const Stats& stats);
std::string stats_page(const Stats& stats, std::string_view date);

}  // namespace nbmilter
