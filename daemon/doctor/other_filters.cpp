#include "daemon/doctor/other_filters.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text/ascii.h"
#include "daemon/doctor/milter_programs.h"
#include "daemon/doctor/verifiers.h"
#include "daemon/site/removed_verdicts.h"
#include "daemon/site/service_manager.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;
using enum Diagnosis::Grade;

struct SpamFilter {
  std::string_view name;
  std::vector<std::string_view> headers;
};

// Debian's amavis looks for no spam, and writes no verdict, until a line there sets this list anew.
bool amavis_checks_for_spam() {
  std::error_code missing;
  for (const fs::path& path : fs::directory_iterator("/etc/amavis/conf.d", missing)) {
    for (const std::string& line : pieces_of(path, '\n')) {
      if (trim(line).starts_with("@bypass_spam_checks_maps") && !line.contains("(1)")) return true;
    }
  }
  // Without Debian's layout we cannot tell, and assume that it does.
  return static_cast<bool>(missing);
}

std::optional<SpamFilter> spam_filter_at(const Neighbour& neighbour) {
  const std::string clues = lower_case(neighbour.address + " " + neighbour.alias);
  const auto mentions = [&](std::string_view word) { return clues.contains(word); };
  if (is_rspamd(neighbour.address) || mentions("rspamd"))
    return SpamFilter{"rspamd", {"X-Spam", "X-Spam-Flag", "X-Spam-Status"}};
  if (mentions("spamass") || mentions("spamc") || mentions("spampd") ||
      runs_at("spamass-milter", neighbour.address))
    return SpamFilter{"SpamAssassin", {"X-Spam-Flag", "X-Spam-Status"}};
  if ((mentions("amavis") || neighbour.address.ends_with(":10024")) && amavis_checks_for_spam())
    return SpamFilter{"amavis", {"X-Spam-Flag", "X-Spam-Status"}};
  return std::nullopt;
}

std::vector<std::string_view> shared_headers(const SpamFilter& filter, const HeaderNames& ours) {
  std::vector<std::string_view> shared;
  for (const std::string_view name : ours.all()) {
    if (std::ranges::any_of(filter.headers, [&](auto theirs) { return equal_ignoring_case(name, theirs); }))
      shared.push_back(name);
  }
  return shared;
}

Diagnosis with_own_names(Diagnosis::Grade grade, std::string text, std::string_view condition = {}) {
  return {grade,
          std::move(text),
          fmt::format("{}put these lines in nbmilter.yaml, then {}", condition, to_reload_daemon()),
          {"verdict_header: X-Nbmilter", "flag_header: X-Nbmilter-Flag", "status_header: X-Nbmilter-Status"}};
}

Diagnosis clash(const SpamFilter& filter, const Neighbour& neighbour, const HeaderNames& ours) {
  const std::string headers = fmt::format("{}", fmt::join(shared_headers(filter, ours), ", "));
  return with_own_names(
      fault,
      neighbour.is_ahead
          ? fmt::format("nbmilter erases the verdict of {} at {}, so spam that only {} catches reaches "
                        "the inbox: both write {}",
                        filter.name, neighbour.address, filter.name, headers)
          : fmt::format("{} at {} comes after nbmilter, and replaces or contradicts its verdict: both "
                        "write {}",
                        filter.name, neighbour.address, headers));
}

Diagnosis weigh(const RemovedVerdicts& verdicts, const std::vector<std::string>& suspects,
                const HeaderNames& ours) {
  const std::string text = "nbmilter removed " + verdicts.text();
  if (!starts_ignoring_case(ours.flag, "X-Spam") && !starts_ignoring_case(ours.status, "X-Spam") &&
      !starts_ignoring_case(ours.verdict, "X-Spam"))
    return {warning, text, "if a filter of yours wrote them, give it or nbmilter other header names"};
  if (suspects.empty()) return with_own_names(warning, text, "if a gateway or filter of yours wrote them, ");
  return with_own_names(
      fault, fmt::format("{}; it seems to be erasing those of {}, whose spam then reaches the inbox", text,
                         fmt::join(suspects, " or ")));
}

}  // namespace

Diagnoses check_other_filters(const Settings& settings, std::span<const Neighbour> neighbours) {
  Diagnoses found;
  std::vector<std::string> suspects;
  for (const Neighbour& neighbour : neighbours) {
    if (const auto filter = spam_filter_at(neighbour)) {
      if (!shared_headers(*filter, settings.headers).empty())
        found.push_back(clash(*filter, neighbour, settings.headers));
    } else if (neighbour.is_ahead && !verifier_at(neighbour.address, {})) {
      suspects.push_back(neighbour.address);
    }
  }
  if (const RemovedVerdicts verdicts(settings); found.empty() && verdicts.suggest_another_filter())
    found.push_back(weigh(verdicts, suspects, settings.headers));
  return found;
}

}  // namespace nbmilter
