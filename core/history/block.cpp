#include "core/history/block.h"

#include <cstring>

namespace nbmilter {

// An entry is a key with the row's place in its low byte.
void add_to_block(std::string& list, int64_t number, std::span<const SearchKey> keys) {
  for (const SearchKey key : keys) {
    const auto entry = static_cast<SearchKey>(key + number % kBlockRows);
    list.append(reinterpret_cast<const char*>(&entry), sizeof entry);
  }
}

std::bitset<kBlockRows> rows_with(std::string_view list, std::span<const SearchKey> keys) {
  std::bitset<kBlockRows> with_all;
  with_all.set();
  for (const SearchKey key : keys) {
    std::bitset<kBlockRows> with_key;
    for (size_t at = 0; at + sizeof key <= list.size(); at += sizeof key) {
      SearchKey entry = 0;
      std::memcpy(&entry, list.data() + at, sizeof entry);
      if (entry - key < kBlockRows) with_key.set(entry - key);
    }
    with_all &= with_key;
    if (with_all.none()) break;
  }
  return with_all;
}

}  // namespace nbmilter
