#include "daemon/console/output.h"

#include <fmt/core.h>
#include <sysexits.h>
#include <unistd.h>

#include <cstdio>

#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

void complain(std::string_view message) {
  for (std::string_view prefix = "nbmilter: "; !message.empty(); prefix = "  ") {
    std::fputs(fmt::format("{}{}\n", prefix, printable(take_until(message, '\n'))).c_str(), stderr);
  }
}

int report_skipped(const ReadSummary& summary) {
  for (const std::string& error : summary.errors) complain(error);
  for (const std::string& folder : summary.not_ham) {
    complain(
        fmt::format("skipped {}: Junk and Trash count as ham only if they are named themselves", folder));
  }
  if (summary.not_mail.size() == 1) {
    complain(fmt::format("skipped 1 file that is not mail: {}", summary.not_mail.front()));
  } else if (!summary.not_mail.empty()) {
    complain(fmt::format("skipped {} files that are not mail, such as {}", summary.not_mail.size(),
                         summary.not_mail.front()));
  }
  return summary.errors.empty() ? EX_OK : EX_NOINPUT;
}

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::show(std::string_view activity) {
  if (!on_terminal_) return;
  fmt::print(stderr, "{}{}", kEraseLine, activity);
  shown_ = true;
}

void Progress::count(std::string_view activity, size_t done) {
  if (!on_terminal_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_count_) return;
  next_count_ = now + std::chrono::milliseconds(100);
  show(fmt::format("{}: {}", activity, done));
}

void Progress::clear() {
  if (shown_) std::fputs(kEraseLine, stderr);
  shown_ = false;
}

}  // namespace nbmilter
