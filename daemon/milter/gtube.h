#pragma once

#include "core/mail/excerpt.h"

namespace nbmilter {

inline constexpr double kGtubeLogOdds = 1000;

// Whether the text holds the string that every spam filter flags, so that the wiring can be tested.
bool has_gtube(const Excerpt& excerpt);

}  // namespace nbmilter
