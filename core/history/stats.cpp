#include "core/history/stats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/evaluation/findings.h"

namespace nbmilter {
namespace {

// A report may be of mail that came before the first day, so `part` can exceed what was counted.
double share(int64_t part, int64_t rest) {
  const int64_t whole = part + std::max<int64_t>(rest, 0);
  return whole == 0 ? std::nan("") : static_cast<double>(part) / static_cast<double>(whole);
}

// Days in order; domains with the most mail first.
std::vector<std::pair<std::string, MailTally>> groups_of(const Stats& stats, Grouping grouping) {
  std::vector<std::pair<std::string, MailTally>> groups;
  if (grouping == Grouping::day) {
    for (const auto& [day, tally] : stats.by_day) groups.emplace_back(format_day(day), tally);
  } else {
    groups.assign(stats.by_domain.begin(), stats.by_domain.end());
    std::ranges::stable_sort(groups, std::greater(),
                             [](const auto& group) { return group.second.mail.messages; });
  }
  return groups;
}

std::vector<std::string> cells_of(std::string name, const MailTally& tally) {
  const MailCounts& mail = tally.mail;
  std::vector<std::string> cells = {std::move(name)};
  for (const int64_t count : {mail.messages, mail.spam(), mail.tagged, mail.held, mail.refused,
                              tally.not_spam(), tally.reported_spam})
    cells.push_back(std::to_string(count));
  return cells;
}

}  // namespace

MailTally& MailTally::operator+=(const MailTally& more) {
  mail += more.mail;
  outgoing += more.outgoing;
  reported_ham += more.reported_ham;
  reported_spam += more.reported_spam;
  return *this;
}

double MailTally::ham_flagged() const {
  return share(not_spam(), mail.messages - outgoing - mail.spam() - reported_spam);
}

double MailTally::spam_missed() const {
  return share(reported_spam, mail.spam() - not_spam());
}

void Stats::add_mail(Day day, std::string_view its_domain, const MailCounts& counts) {
  if (its_domain == (domain.empty() ? kAllDomains : domain)) by_day[day].mail += counts;
  if (its_domain == kAllDomains || (!domain.empty() && its_domain != domain)) return;
  MailTally& tally = by_domain[std::string(its_domain)];
  tally.mail += counts;
  if (its_domain != kOutgoing) return;
  tally.outgoing += counts.messages;
  by_day[day].outgoing += counts.messages;
}

void Stats::add_report(Day day, std::string_view its_domain, const MailTally& reports) {
  if (!domain.empty() && its_domain != domain) return;
  by_day[day] += reports;
  by_domain[std::string(its_domain.empty() ? kNoDomain : its_domain)] += reports;
}

MailTally Stats::total() const {
  MailTally sum;
  for (const auto& [day, tally] : by_day) sum += tally;
  return sum;
}

Table stats_table(const Stats& stats, Grouping grouping) {
  Table table{{{grouping == Grouping::day ? "Day" : "Domain", false},
               {"Messages"},
               {"Spam"},
               {"Tagged"},
               {"Held"},
               {"Refused"},
               {"Not spam"},
               {"Missed"}},
              {}};
  for (const auto& [name, tally] : groups_of(stats, grouping)) table.rows.push_back(cells_of(name, tally));
  table.rows.push_back(cells_of("Total", stats.total()));
  return table;
}

Table stats_data(const Stats& stats, Grouping grouping) {
  Table table{{{grouping == Grouping::day ? "day" : "domain", false},
               {"messages"},
               {"spam"},
               {"tagged"},
               {"held"},
               {"refused"},
               {"not_spam"},
               {"missed"},
               {"ham_flagged_rate"},
               {"spam_missed_rate"}},
              {}};
  for (const auto& [name, tally] : groups_of(stats, grouping)) {
    std::vector<std::string>& cells = table.rows.emplace_back(cells_of(name, tally));
    for (const double rate : {tally.ham_flagged(), tally.spam_missed()})
      cells.push_back(stats.has_rates && !std::isnan(rate) ? fmt::format("{:.6f}", rate) : "");
  }
  return table;
}

std::vector<std::string> stats_summary(const Stats& stats) {
  const MailTally total = stats.total();
  const MailCounts& mail = total.mail;
  std::vector<std::string> sentences = {
      fmt::format("From {} to {}, {} of {} messages{} were taken for spam.",
                  format_day(stats.by_day.empty() ? stats.days.first : stats.by_day.begin()->first),
                  format_day(stats.days.last), mail.spam(), mail.messages,
                  stats.domain.empty() ? "" : " for " + stats.domain),
      fmt::format("Corrections: {} not spam, and {} missed.", total.not_spam(), total.reported_spam)};
  if (!stats.has_rates) {
    sentences.emplace_back("The messages are this host's, and users' corrections are the whole site's.");
  } else if (!std::isnan(total.ham_flagged()) && !std::isnan(total.spam_missed())) {
    sentences.push_back(fmt::format("By those, {} of wanted mail was flagged and {} of spam got through.",
                                    percent(total.ham_flagged()), percent(total.spam_missed())));
  }
  return sentences;
}

}  // namespace nbmilter
