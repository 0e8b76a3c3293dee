// The history's index. A B-tree would cost each row a write to a random page for each of its keys. Here 256
// rows in a run share one list of keys, so a write only appends, and a search reads only those lists.
#pragma once

#include <bitset>
#include <span>
#include <string>
#include <string_view>

#include "core/history/filter.h"

namespace nbmilter {

inline constexpr int64_t kBlockRows = 256;

// Adds the keys of row `number` to the list of block `number / kBlockRows`.
void add_to_block(std::string& list, int64_t number, std::span<const SearchKey> keys);

// The rows of a block that have all of these keys.
std::bitset<kBlockRows> rows_with(std::string_view list, std::span<const SearchKey> keys);

}  // namespace nbmilter
