// What commands say on stderr.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "core/mailbox/mail_reader.h"

namespace nbmilter {

// Prints "nbmilter: MESSAGE", escaped for the terminal.
void complain(std::string_view message);

// Names what could not be read and counts what was not mail. Returns the exit status that this calls for.
int report_skipped(const ReadSummary& summary);

// A line that rewrites itself while work goes on, if stderr is a terminal. For one thread at a time.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(std::string_view activity);
  // Cheap enough to call for each message.
  void count(std::string_view activity, size_t done);
  void clear();

 private:
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_count_;
};

}  // namespace nbmilter
