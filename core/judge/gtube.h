#pragma once

#include <string_view>

#include "core/mail/message.h"

namespace nbmilter {

inline constexpr std::string_view kGtube =
    "XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X";
inline constexpr double kGtubeLogOdds = 1000;

// Whether the text holds the string that every spam filter flags, so that the wiring can be tested.
bool has_gtube(const Message& message);

}  // namespace nbmilter
