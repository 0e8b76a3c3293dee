#include "daemon/commands/correction_report.h"

#include <fmt/format.h>

#include "core/mail/address.h"
#include "core/store/correction_rows.h"
#include "core/text/escape.h"
#include "daemon/console/output.h"
#include "daemon/console/times.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

Json report_as_json(Database& store, const RecentRow& row) {
  const std::optional<Record> record = find_record(store, row.key);
  return {{"id", row.key},
          {"label", name_of(correction_in(row).value_or(Correction()).label)},
          {"user", row.user.empty() ? Json() : Json(row.user)},
          {"time", format_time(row.learned_at)},
          {"from", record ? Json(mail_address(record->excerpt.field("from"))) : Json()}};
}

std::string shown(const Json& report, const char* key, std::string_view if_null) {
  return report[key].is_null() ? std::string(if_null) : printable(report[key].get<std::string>());
}

}  // namespace

Json cause_of_correction(const Judgement& judgement, const Settings& settings) {
  // In the order of CorrectedVerdict::Ground.
  constexpr std::array kGrounds = {"this user reported the sender", "this user reported a near copy",
                                   "the postmaster reported a near copy",
                                   "several users reported near copies"};
  if (!judgement.correction) return nullptr;
  Json cause = {{"label", name_of(judgement.correction->label)},
                {"ground", kGrounds.at(static_cast<size_t>(judgement.correction->ground))}};
  try {
    const auto store = open_existing_store(settings, kCheckTimeouts);
    if (const auto row = find_correction(*store, judgement.correction->serial))
      cause.update(report_as_json(*store, *row));
  } catch (const Failure& failure) {
    complain(failure.what());
  }
  return cause;
}

std::string cause_as_text(const Json& cause) {
  if (cause.is_null()) return {};
  std::string line = fmt::format("Report:  {} as {}", shown(cause, "ground", ""), shown(cause, "label", ""));
  if (cause.contains("id")) {
    line += fmt::format(": {} at {}, id {}", shown(cause, "user", "no user"), shown(cause, "time", ""),
                        shown(cause, "id", ""));
  }
  return line + '\n';
}

void print_corrections(Database& store, const std::string& user, const Aliases& aliases, bool as_json) {
  size_t count = 0;
  for (const std::string& login : logins_of(user, aliases)) {
    for (const RecentRow& row : list_corrections(store, login)) {
      const Json report = report_as_json(store, row);
      ++count;
      fmt::print("{}", as_json ? json_line(report)
                               : fmt::format("{}  {:4}  {}  {}\n", shown(report, "time", ""),
                                             shown(report, "label", ""), row.key,
                                             shown(report, "from", "(no longer in the store)")));
    }
  }
  if (count == 0 && !as_json) fmt::print("{} has no corrections.\n", user);
}

}  // namespace nbmilter
