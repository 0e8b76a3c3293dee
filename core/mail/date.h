#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace nbmilter {

// An RFC 5322 date, obsolete forms included, in Unix seconds. A zone given by name counts as UTC.
std::optional<int64_t> parse_date(std::string_view value);

}  // namespace nbmilter
