// Checksummed compression, for all that the store and the spool keep.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

std::string pack(std::string_view bytes);
// Nothing if it is damaged or would be over `max_size`, which keeps a false size from claiming all memory.
std::optional<std::string> unpack(std::string_view packed, size_t max_size);

std::string pack_keys(std::span<const uint64_t> keys);
std::optional<std::vector<uint64_t>> unpack_keys(std::string_view packed);

}  // namespace nbmilter
