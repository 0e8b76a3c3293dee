#pragma once

#include <span>
#include <string_view>

#include "config/value.h"

namespace nbmilter {

// The one of `names` that `word` is most likely a misspelling of.
std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names);

// Where the entry's key is in `names`. Throws a BadValue that gives the nearest name if it is not there.
size_t index_of_key(const Value& entry, std::span<const std::string_view> names);

}  // namespace nbmilter
