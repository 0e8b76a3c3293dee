#include "daemon/console/output.h"

#include <fmt/format.h>
#include <sysexits.h>
#include <unistd.h>

#include <cstdio>

#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

// "a", or "a and 2 more"
std::string first_of(const std::vector<std::string>& names) {
  return names.size() == 1 ? names.front() : fmt::format("{} and {} more", names.front(), names.size() - 1);
}

}  // namespace

void complain(std::string_view message) {
  for (std::string_view prefix = "nbmilter: "; !message.empty(); prefix = "  ") {
    std::fputs(fmt::format("{}{}\n", prefix, printable(take_until(message, '\n'))).c_str(), stderr);
  }
}

int report_skipped(const ReadSummary& summary) {
  for (const std::string& error : summary.errors) complain(error);
  for (const auto& [advice, files] : summary.unread) {
    complain(fmt::format("cannot read {}: {}", first_of(files), advice));
  }
  for (const std::string& folder : summary.not_ham) {
    complain(
        fmt::format("skipped {}: Junk and Trash count as ham only if they are named themselves", folder));
  }
  if (const size_t count = summary.marked_not_ham; count > 0) {
    complain(
        fmt::format("skipped {} message{} among the ham with Gmail's label for Spam or Trash, or with $Junk",
                    count, count == 1 ? "" : "s"));
  }
  if (const size_t count = summary.not_mail.size(); count > 0) {
    complain(fmt::format("skipped {} {} not mail, with no mail header at the start: {}", count,
                         count == 1 ? "file that is" : "files that are", first_of(summary.not_mail)));
  }
  if (!summary.errors.empty() || !summary.unread.empty()) return EX_NOINPUT;
  if (summary.without_mail.empty()) return EX_OK;
  complain(fmt::format("there was no message in {}", first_of(summary.without_mail)));
  return EX_DATAERR;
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
