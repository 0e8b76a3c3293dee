// The daemon's log, on stderr. Safe from any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "daemon/milter/session.h"

namespace nbmilter {

enum class Level : uint8_t { info, warning, error };

// `text` may hold anything; it is written as one printable line. Never waits for stderr.
void log(Level level, std::string_view text);
// Those that had no room, because stderr was not read.
size_t dropped_log_lines();
// Waits up to a second for the lines so far to be written.
void finish_log();

// One line of key=value, with nothing from the message's header or body.
std::string message_line(const SessionOutcome& outcome);

}  // namespace nbmilter
