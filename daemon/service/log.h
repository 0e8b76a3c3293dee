// The daemon's log, on stderr. Safe from any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "daemon/milter/session.h"

namespace nbmilter {

enum class Level : uint8_t { info, warning, error };

// `text` may hold anything; it is written as one printable line.
void log(Level level, std::string_view text);

// One line of key=value, with nothing from the message's header or body.
std::string message_line(std::string_view queue_id, const Client& client, const SessionOutcome& outcome);

}  // namespace nbmilter
