#pragma once

#include <span>
#include <string_view>

#include "config/value.h"

namespace nbmilter {

// Where the entry's key is in `names`. Throws a BadValue that gives the nearest name if it is not there.
size_t index_of_key(const Value& entry, std::span<const std::string_view> names);

}  // namespace nbmilter
