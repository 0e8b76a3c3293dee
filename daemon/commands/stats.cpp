#include "core/history/stats.h"

#include <fmt/format.h>

#include "core/store/report_counts.h"
#include "core/text/escape.h"
#include "daemon/commands/command.h"
#include "daemon/commands/report_file.h"
#include "daemon/console/output.h"
#include "daemon/console/times.h"
#include "daemon/site/site_history.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

struct StatsOptions {
  std::string since;
  std::string until;
  std::string domain;
  std::string by = "day";
  std::string format = "text";
  std::string report;
};

DaySpan days_of(const StatsOptions& options) {
  const Timestamp now = current_time();
  const auto [since, until] = parse_span(options.since, options.until, now);
  const Day last = local_day(std::min(until - 1, now));
  return {options.since.empty() ? last - 29 : local_day(since), last};
}

void add_reports(Stats& stats, const Settings& settings) {
  if (!store_exists(settings)) return;
  SiteStore store(settings);
  for (const auto& [key, count] : read_report_counts(store.database(), stats.days))
    stats.add_report(key.first, key.second,
                     {.mail = {}, .reported_ham = count.ham, .reported_spam = count.spam});
}

int show_stats(const StatsOptions& options, const Settings& settings) {
  Stats stats{days_of(options), domain_of('@' + options.domain), settings.store.empty()};
  if (const auto history = open_site_history(settings))
    read_counts(*history, stats.days, std::bind_front(&Stats::add_mail, &stats));
  add_reports(stats, settings);
  if (settings.history_days == 0) complain("no mail is counted, since history_days is off");

  const Grouping grouping = options.by == "day" ? Grouping::day : Grouping::domain;
  if (options.format == "text") {
    fmt::print("{}\n", stats_table(stats, grouping).text());
    for (const std::string& sentence : stats_summary(stats)) fmt::print("{}\n", printable(sentence));
  } else {
    const Table data = stats_data(stats, grouping);
    fmt::print("{}", options.format == "csv" ? data.csv() : data.json());
  }
  if (!options.report.empty())
    write_report(options.report, stats_page(stats, format_day(local_day(current_time()))));
  return EX_OK;
}

}  // namespace

Action stats_command(Arguments& arguments) {
  auto options = std::make_shared<StatsOptions>();
  arguments.text("--since", "TIME", options->since, "From the day of TIME (default: 30 days)");
  arguments.text("--until", "TIME", options->until, "Up to TIME, in whole days");
  arguments.choice("--by", options->by, {"day", "domain"}, "What a row stands for (default day)");
  arguments.text("--domain", "DOMAIN", options->domain, "Only the mail for this domain");
  arguments.choice("--format", options->format, {"text", "csv", "json"}, "Default text");
  arguments.text("--report", "FILE", options->report, "Also write an HTML page with plots");
  arguments.examples(
      "Example: nbmilter stats --since 2027-01-01 --until 2027-02-01 --domain example.org --report "
      "january.html");
  return [options](const Invocation& invocation) { return show_stats(*options, invocation.settings()); };
}

}  // namespace nbmilter
