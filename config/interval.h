// Lengths of time as the config writes them: 30s, 15m or 1h.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace nbmilter {

// 0 if `text` is none.
std::chrono::seconds parse_interval(std::string_view text);
// In the largest unit that is exact.
std::string interval_text(std::chrono::seconds interval);

}  // namespace nbmilter
