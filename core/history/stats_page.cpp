#include <fmt/format.h>

#include <algorithm>

#include "core/evaluation/chart.h"
#include "core/evaluation/page.h"
#include "core/history/stats.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr Day kMostDayTicks = 7;
constexpr Day kMostMarkedDays = 62;

struct Curve {
  const char* name;
  int64_t (*count)(const MailTally&);
};

Axis day_axis(DaySpan days) {
  const Day step = (days.last - days.first) / kMostDayTicks + 1;
  const bool is_long = days.last - days.first > 300;
  Axis axis{is_long ? "Month" : "Day", {}, nullptr};
  for (Day day = days.last; axis.ticks.size() < 2 || day + step > days.first; day -= step) {
    const std::string date = format_day(day);
    axis.ticks.insert(axis.ticks.begin(),
                      {static_cast<double>(day), is_long ? date.substr(0, 7) : date.substr(5)});
  }
  return axis;
}

std::string plot(const Stats& stats, std::initializer_list<Curve> curves, std::string_view title,
                 std::string_view caption) {
  const DaySpan days{stats.by_day.begin()->first, stats.by_day.rbegin()->first};
  int64_t highest = 5;  // so that the ticks are whole numbers
  for (const auto& [day, tally] : stats.by_day) {
    for (const Curve& curve : curves) highest = std::max(highest, curve.count(tally));
  }
  Chart chart(day_axis(days), Axis::linear("Messages a day", 0, static_cast<double>(highest)));
  for (size_t series = 0; const Curve& curve : curves) {
    std::vector<Point> points;
    for (Day day = days.first; day <= days.last; ++day) {
      const int64_t count = stats.by_day.contains(day) ? curve.count(stats.by_day.at(day)) : 0;
      points.push_back({static_cast<double>(day), static_cast<double>(count)});
      if (days.last - days.first < kMostMarkedDays)
        chart.mark(series, points.back(), 3, fmt::format("{}: {} {}", format_day(day), count, curve.name));
    }
    chart.line(series, points);
    chart.name(series++, curve.name);
  }
  return chart.figure(title, caption);
}

std::string plots(const Stats& stats) {
  return plot(stats,
              {{"messages", [](const MailTally& day) { return day.mail.messages; }},
               {"spam", [](const MailTally& day) { return day.mail.spam(); }},
               {"held or refused", [](const MailTally& day) { return day.mail.held + day.mail.refused; }}},
              "Mail", "Spam is what the filter tagged, held or refused.") +
         plot(stats,
              {{"not spam", [](const MailTally& day) { return day.not_spam(); }},
               {"missed", [](const MailTally& day) { return day.reported_spam; }}},
              "Corrections",
              "Not spam: flagged mail that a user or the postmaster rescued. Missed: spam that a user "
              "reported. A mistake that nobody reports is not counted.");
}

}  // namespace

std::string stats_page(const Stats& stats, std::string_view date) {
  std::string html = summary_paragraph(stats_summary(stats));
  if (!stats.by_day.empty()) html += fmt::format("<div class=row>\n{}</div>\n", plots(stats));
  if (stats.domain.empty()) {
    html +=
        "<h2>By domain</h2>\n<p>A message for several domains counts in each, and once in the total.</p>\n";
    html += stats_table(stats, Grouping::domain).html();
  }
  html += "<h2>By day</h2>\n" + stats_table(stats, Grouping::day).html();
  return html_page(stats.domain.empty() ? "Mail and spam" : "Mail and spam for " + stats.domain, date, html);
}

}  // namespace nbmilter
