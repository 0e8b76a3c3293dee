#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/evaluation/table.h"
#include "daemon/commands/past_message.h"
#include "daemon/console/output.h"
#include "daemon/console/times.h"
#include "daemon/site/site_history.h"

namespace nbmilter {
namespace {

constexpr size_t kTableRows = 50;
constexpr size_t kWidthInAPipe = 132;

struct HistoryOptions {
  HistoryFilter filter;
  std::string since;
  std::string until;
  size_t limit = 0;  // 0 if it is not given
  std::string format = "text";
};

size_t output_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kWidthInAPipe;
}

std::vector<std::string> cells_of(const HistoryRow& row) {
  // From "2027-01-31T14:05:09" to "01-31 14:05".
  const std::string time = format_time(row.time).substr(5, 11).replace(5, 1, " ");
  const std::optional<double> score = row.score();
  std::string to = row.recipients.empty() ? "" : row.recipients.front();
  if (row.recipients.size() > 1) to += fmt::format(" +{}", row.recipients.size() - 1);
  return {time,
          row.queue_id,
          row.action,
          score ? fmt::format("{:.1f}", *score) : "-",
          row.sender.empty() ? "<>" : row.sender,
          to};
}

int list_history(HistoryOptions options, const Settings& settings) {
  HistoryFilter& filter = options.filter;
  std::tie(filter.since, filter.until) = parse_span(options.since, options.until, current_time());
  const bool is_json = options.format == "json";
  const size_t limit = options.limit > 0 || is_json ? options.limit : kTableRows;

  Table table{{{"Time", false},
               {"Queue id", false},
               {"Action", false},
               {"Score"},
               {"Sender", false, true},
               {"To", false, true}},
              {}};
  size_t found = 0;
  const auto take = [&](const HistoryRow& row) {
    if (++found > limit && limit > 0) return false;
    is_json ? fmt::print("{}", json_line(json_of(row))) : table.rows.push_back(cells_of(row));
    return true;
  };
  if (const auto history = open_site_history(settings)) search_rows(*history, filter, take);

  if (!table.rows.empty()) fmt::print("{}", table.text(output_width()));
  std::fflush(stdout);
  if (settings.history_days == 0) {
    complain("no history is written, since history_days is off");
  } else if (found == 0 && !is_json) {
    complain("no such mail is in this host's history");
  } else if (found > limit && !is_json) {
    complain(fmt::format("these are the latest {}; narrow the search, or raise --limit", limit));
  }
  return EX_OK;
}

}  // namespace

Action history_command(Arguments& arguments) {
  auto options = std::make_shared<HistoryOptions>();
  HistoryFilter& filter = options->filter;
  arguments.text("--since", "TIME", options->since, "Mail that came at or after TIME");
  arguments.text("--until", "TIME", options->until, "Mail that came before TIME");
  arguments.text("--from", "WHO", filter.from, "By its envelope sender, From address or login");
  arguments.text("--to", "WHO", filter.to, "By one of its recipients");
  arguments.text("--queue-id", "ID", filter.queue_id, "As in a bounce or the mail log");
  arguments.choice("--verdict", filter.verdict, {"ham", "spam", "untrained", "exempt", "error"},
                   "What it was taken for");
  arguments.choice("--action", filter.action, {"accept", "tag", "quarantine", "reject", "tempfail"},
                   "What was done");
  arguments.number("--limit", options->limit, 1, 100'000'000, "The latest N (default 50, or all in JSON)");
  arguments.choice("--format", options->format, {"text", "json"},
                   "json has one object a message, with all that is known");
  arguments.examples(
      "WHO is an address, a domain with its subdomains, or a name in any domain.\n"
      "TIME is local, as 2027-01-31 or 2027-01-31T14:05, or an age such as 90m, 12h or 7d.\n"
      "Example: nbmilter history --since 2d --from example.com --action reject");
  return [options](const Invocation& invocation) { return list_history(*options, invocation.settings()); };
}

}  // namespace nbmilter
