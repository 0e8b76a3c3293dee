// What the last import of each user's mailbox has read, as the ascending hashes of core/mailbox/backlog.h.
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
