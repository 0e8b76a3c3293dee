#include "core/store/store.h"

#include <fmt/core.h>

#include <array>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Step N takes a store from version N to N + 1. A released step never changes.
constexpr std::array<std::string_view, 1> kMigrations = {R"(
  CREATE TABLE texts (id TEXT PRIMARY KEY, excerpt BYTEA NOT NULL);
  CREATE TABLE labels (
    id TEXT NOT NULL, reporter TEXT NOT NULL, reported BIGINT NOT NULL, spam BIGINT NOT NULL,
    sent_at BIGINT NOT NULL, learned_at BIGINT NOT NULL, seen_at BIGINT NOT NULL, checksum BIGINT NOT NULL,
    PRIMARY KEY (id, reporter, reported));
  CREATE TABLE forgotten (id TEXT PRIMARY KEY, forgotten_at BIGINT NOT NULL);
  CREATE TABLE scans (mailbox TEXT PRIMARY KEY, files BYTEA NOT NULL);
  CREATE TABLE generations (
    id TEXT PRIMARY KEY, number BIGINT NOT NULL, built_at BIGINT NOT NULL, standing BIGINT NOT NULL,
    recipe TEXT NOT NULL, members BYTEA NOT NULL, model BYTEA NOT NULL);
  CREATE TABLE hosts (
    name TEXT NOT NULL, state_dir TEXT NOT NULL, model TEXT NOT NULL, seen_at BIGINT NOT NULL,
    PRIMARY KEY (name, state_dir)))"};
constexpr auto kVersion = static_cast<int64_t>(kMigrations.size());

int64_t readable_version(Database& database) {
  const int64_t version = database.schema_version();
  if (version < 0 || version > kVersion) {
    throw Failure(EX_DATAERR, fmt::format("store {} has version {} and this release reads up to version {}, "
                                          "so it is from a newer release; upgrade nbmilter",
                                          database.name(), version, kVersion));
  }
  return version;
}

}  // namespace

Timestamp current_time() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

std::filesystem::path sqlite_store_path(const std::filesystem::path& state_dir) {
  return state_dir / "store.db";
}

std::unique_ptr<Database> as_store(std::unique_ptr<Database> database) {
  if (readable_version(*database) == kVersion) return database;
  Transaction migration(*database, Access::exclusive);
  for (int64_t version = readable_version(*database); version < kVersion; ++version) {
    for (std::string_view steps = kMigrations.at(version); !steps.empty();) {
      database->execute(std::string(take_until(steps, ';')).c_str());
    }
    database->set_schema_version(version + 1);
  }
  migration.commit();
  return database;
}

std::unique_ptr<Database> open_store(const std::string& uri, const std::filesystem::path& state_dir,
                                     const Timeouts& timeouts) {
  return as_store(uri.empty() ? open_sqlite(sqlite_store_path(state_dir), timeouts)
                              : open_postgresql(uri, timeouts));
}

}  // namespace nbmilter
