#include "core/store/store.h"

#include <fmt/format.h>

#include "core/store/migration.h"

namespace nbmilter {
namespace {

constexpr int64_t kVersion = 2;

constexpr std::string_view kTables = R"(
  CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, checksum BIGINT NOT NULL, record BYTEA NOT NULL);
  CREATE TABLE IF NOT EXISTS labels (
    id TEXT NOT NULL, reporter TEXT NOT NULL, reported BIGINT NOT NULL, spam BIGINT NOT NULL,
    sent_at BIGINT NOT NULL, learned_at BIGINT NOT NULL, seen_at BIGINT NOT NULL, checksum BIGINT NOT NULL,
    review BIGINT NOT NULL, PRIMARY KEY (id, reporter, reported));
  CREATE TABLE IF NOT EXISTS forgotten (id TEXT PRIMARY KEY, forgotten_at BIGINT NOT NULL);
  CREATE TABLE IF NOT EXISTS former_ids (former_id TEXT PRIMARY KEY, id TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS recent (
    kind BIGINT NOT NULL, reporter TEXT NOT NULL, name TEXT NOT NULL, learned_at BIGINT NOT NULL,
    value BYTEA NOT NULL, serial BIGINT NOT NULL, PRIMARY KEY (kind, reporter, name));
  CREATE INDEX IF NOT EXISTS recent_by_serial ON recent (serial);
  CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
  CREATE TABLE IF NOT EXISTS scans (mailbox TEXT PRIMARY KEY, files BYTEA NOT NULL);
  CREATE TABLE IF NOT EXISTS generations (
    id TEXT PRIMARY KEY, number BIGINT NOT NULL, built_at BIGINT NOT NULL, standing BIGINT NOT NULL,
    recipe TEXT NOT NULL, members BYTEA NOT NULL, model BYTEA NOT NULL);
  CREATE TABLE IF NOT EXISTS report_counts (
    day BIGINT NOT NULL, domain TEXT NOT NULL, ham BIGINT NOT NULL, spam BIGINT NOT NULL,
    PRIMARY KEY (day, domain));
  CREATE TABLE IF NOT EXISTS hosts (
    name TEXT NOT NULL, state_dir TEXT NOT NULL, model TEXT NOT NULL, seen_at BIGINT NOT NULL,
    PRIMARY KEY (name, state_dir)))";

void create_missing_tables(Database& database) {
  database.execute_each(kTables);
  database.tune_tables();
}

int64_t readable_version(Database& database) {
  const int64_t version = database.schema_version();
  if (version < 0 || version > kVersion) {
    throw Failure(EX_DATAERR, fmt::format("store {} has version {} and this release reads up to version {}, "
                                          "so it is from a newer release; upgrade nbmilter",
                                          database.name(), version, kVersion));
  }
  return version;
}

std::unique_ptr<Database> connect(const std::string& uri, const std::filesystem::path& state_dir,
                                  const Timeouts& timeouts) {
  return uri.empty() ? open_sqlite(sqlite_store_path(state_dir), timeouts) : open_postgresql(uri, timeouts);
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
  const int64_t version = readable_version(*database);
  const auto create_tables = [&] { create_missing_tables(*database); };
  if (version == 0) create_tables();
  if (version == 1) migrate_from_version1(*database, create_tables);
  if (version != kVersion) database->set_schema_version(kVersion);
  migration.commit();
  return database;
}

std::unique_ptr<Database> open_store(const std::string& uri, const std::filesystem::path& state_dir,
                                     const Timeouts& timeouts) {
  return as_store(connect(uri, state_dir, timeouts));
}

std::unique_ptr<Database> open_store_unconverted(const std::string& uri,
                                                 const std::filesystem::path& state_dir) {
  auto database = connect(uri, state_dir, kCheckTimeouts);
  if (const int64_t version = readable_version(*database); version > 0 && version < kVersion) {
    throw Failure(EX_DATAERR, fmt::format("store {} is from an older release; start the daemon to convert it",
                                          database->name()));
  }
  return as_store(std::move(database));
}

}  // namespace nbmilter
