// The store holds learned mail and the models built from it (docs/formats.md).
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "core/store/database.h"

namespace nbmilter {

// Microseconds since 1970.
using Timestamp = int64_t;
inline constexpr Timestamp kSecond = 1'000'000;
inline constexpr Timestamp kDay = 86'400 * kSecond;
Timestamp current_time();

// For a command that the postmaster waits for, which may queue behind a large import.
inline constexpr Timeouts kLongTimeouts{std::chrono::minutes(30), std::chrono::minutes(31)};
// For a command that only looks.
inline constexpr Timeouts kCheckTimeouts{std::chrono::seconds(2), std::chrono::seconds(10)};
// For a caller that has something better to do than wait.
inline constexpr Timeouts kShortTimeouts{std::chrono::milliseconds(20), std::chrono::seconds(2)};

std::filesystem::path sqlite_store_path(const std::filesystem::path& state_dir);

// Makes or migrates the schema, safely when several race. Refuses a newer store.
std::unique_ptr<Database> as_store(std::unique_ptr<Database> database);
// The store at a postgresql:// URI or, if that is empty, the SQLite one in state_dir.
std::unique_ptr<Database> open_store(const std::string& uri, const std::filesystem::path& state_dir,
                                     const Timeouts& timeouts = kLongTimeouts);
// The same, but it throws Failure if the store is an older release's, and leaves it so.
std::unique_ptr<Database> open_store_unconverted(const std::string& uri,
                                                 const std::filesystem::path& state_dir);

}  // namespace nbmilter
