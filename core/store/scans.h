// Which files of each user's Maildir have been read, as ascending hashes of their names.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/store/database.h"

namespace nbmilter {

std::vector<uint64_t> read_scan(Database& store, std::string_view mailbox);
void write_scan(Database& store, std::string_view mailbox, std::span<const uint64_t> files);
void copy_scans(Database& from, Database& to);

}  // namespace nbmilter
