#include "daemon/commands/import_report.h"

#include <fmt/format.h>

#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr std::string_view kRow = "{:>8}  {:>7}  {:>8}  {:>7}  {:>6}  {:>12}  {:>8}  {}\n";

std::string row_of(const Tally& tally, std::string_view name) {
  return fmt::format(kRow, tally.messages, tally.new_ham, tally.new_spam, tally.known, tally.copies,
                     tally.own_verdicts, tally.left_out(), name);
}

}  // namespace

Tally total_of(const UserTally& user) {
  Tally total;
  for (const FolderTally& folder : user.folders) total += folder.tally;
  return total;
}

void print_users(std::span<const UserTally> users, Detail detail) {
  std::string rows;
  for (const UserTally& user : users) {
    const Tally total = total_of(user);
    if (detail == Detail::users_with_news && total.new_ham + total.new_spam == 0) continue;
    rows += row_of(total, user.user);
    if (detail != Detail::folders) continue;
    for (const auto& [name, role, tally] : user.folders) {
      rows += row_of(tally, fmt::format("  {} ({})", printable(name), name_of(role)));
    }
  }
  if (rows.empty()) return;
  fmt::print(kRow, "messages", "new ham", "new spam", "known", "copies", "own verdicts", "left out", "user");
  fmt::print("{}", rows);
}

void print_intake(const Intake& intake, bool is_dry_run, const Copies& copies) {
  fmt::print("{} {} ham and {} spam", is_dry_run ? "Would learn" : "Learned", intake.new_ham,
             intake.new_spam);
  if (intake.known > 0) fmt::print("; {} already in the store", intake.known);
  if (intake.relabelled > 0) fmt::print(", {} of them with the other label until now", intake.relabelled);
  if (copies.count > 0)
    fmt::print("; {} more {} of these", copies.count, copies.count == 1 ? "is a copy" : "are copies");
  if (copies.with_both_labels > 0) fmt::print(", {} with the other label", copies.with_both_labels);
  if (intake.forgotten > 0) {
    fmt::print("; skipped {} forgotten before, which only `nbmilter learn` brings back", intake.forgotten);
  }
  fmt::print(".\n");
}

}  // namespace nbmilter
