#include "daemon/commands/import_report.h"

#include <fmt/core.h>

#include "core/text/escape.h"

namespace nbmilter {

void print_folders(std::span<const FolderCount> folders) {
  constexpr std::string_view kRow = "{:8}  {:>7}  {:>11}  {:>12}  {}  {}\n";
  fmt::print(kRow, "as", "new", "read before", "own verdicts", "user", "folder");
  for (const FolderCount& count : folders) {
    fmt::print(kRow, count.label ? name_of(*count.label) : "left out", count.taken, count.read_before,
               count.unreviewed, count.user, printable(count.folder));
  }
}

void print_intake(const Intake& intake, bool is_dry_run) {
  fmt::print("{} {} ham and {} spam", is_dry_run ? "Would learn" : "Learned", intake.new_ham,
             intake.new_spam);
  if (intake.known > 0) fmt::print("; {} already in the store", intake.known);
  if (intake.relabelled > 0) fmt::print(", {} of them with the other label until now", intake.relabelled);
  if (intake.forgotten > 0) {
    fmt::print("; skipped {} forgotten before, which only `nbmilter learn` brings back", intake.forgotten);
  }
  fmt::print(".\n");
}

}  // namespace nbmilter
