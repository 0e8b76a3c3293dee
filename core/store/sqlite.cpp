#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <system_error>
#include <thread>

#include "core/os/files.h"
#include "core/store/database.h"

namespace nbmilter {
namespace {

using Connection = std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)>;
using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

class SqliteRow : public Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  int64_t integer(int column) const override { return sqlite3_column_int64(statement_, column); }
  std::string_view bytes(int column) const override {
    const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {start, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

int bind_value(sqlite3_stmt* statement, int index, const SqlValue& value) {
  // A null pointer would bind NULL.
  const auto start = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return sqlite3_bind_text64(statement, index, start(*text), text->size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Blob>(&value)) {
    return sqlite3_bind_blob64(statement, index, start(blob->bytes), blob->bytes.size(), SQLITE_STATIC);
  }
  return sqlite3_bind_int64(statement, index, std::get<int64_t>(value));
}

class Sqlite : public Database {
 public:
  Sqlite(const std::filesystem::path& file, const Timeouts& timeouts, const char* remedy = kStoreRemedy)
      : Database(file, remedy) {
    sqlite3* connection = nullptr;
    const int result =
        sqlite3_open_v2(file.c_str(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(connection);
    check(result);
    sqlite3_busy_timeout(connection, static_cast<int>(timeouts.for_lock.count()));
    execute("PRAGMA synchronous = FULL");
    execute("PRAGMA secure_delete = ON");
    execute("PRAGMA cache_size = -32768");  // KB: the indexes of a full store
  }

  void begin(Access access) override { execute(access == Access::read ? "BEGIN" : "BEGIN IMMEDIATE"); }

  int64_t schema_version() override { return integer("PRAGMA user_version"); }
  void set_schema_version(int64_t version) override {
    execute(fmt::format("PRAGMA user_version = {}", version).c_str());
  }

  void keep_cache_small() override { execute("PRAGMA cache_size = -1024"); }

  bool try_training_lock() override {
    const std::string path = name() + "-training";
    if (!training_lock_) training_lock_ = open_file(path, O_RDONLY | O_CREAT | O_NOFOLLOW);
    if (flock(training_lock_.get(), LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) fail_on_file("lock", path);
    return false;
  }

  void verify() override {
    query("PRAGMA integrity_check(1)", {}, [this](const Row& row) {
      if (row.bytes(0) != "ok") fail_as_damaged(row.bytes(0));
    });
  }

  void scrub() override {
    execute("VACUUM");
    if (integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0) check(SQLITE_BUSY);
  }

  void await_news(std::chrono::milliseconds at_most) override { std::this_thread::sleep_for(at_most); }

 private:
  size_t run(const char* sql, std::initializer_list<SqlValue> values, const RowReader& read) override {
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> statement(prepared(sql), sqlite3_reset);
    int index = 0;
    for (const SqlValue& value : values) check(bind_value(statement.get(), ++index, value));
    int result = 0;
    while ((result = sqlite3_step(statement.get())) == SQLITE_ROW) {
      if (read) read(SqliteRow(statement.get()));
    }
    if (result != SQLITE_DONE) check(result);
    return static_cast<size_t>(sqlite3_changes(connection_.get()));
  }

  sqlite3_stmt* prepared(std::string_view sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) return found->second.get();
    std::string ours(sql);
    std::ranges::replace(ours, '$', '?');
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), ours.c_str(), -1, &statement, nullptr));
    statements_.emplace(sql, Statement(statement, sqlite3_finalize));
    return statement;
  }

  void check(int result) const {
    if (result == SQLITE_OK) return;
    if (result == SQLITE_BUSY) throw StoreUnavailable(fmt::format("store {} is in use", name()));
    std::string cause = sqlite3_errmsg(connection_.get());
    // Our statements are fixed, so one that does not fit the schema means that the schema has changed.
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR) fail_as_damaged(cause);
    if (result == SQLITE_CANTOPEN || result == SQLITE_IOERR) {
      cause += ": " + std::generic_category().message(sqlite3_system_errno(connection_.get()));
    }
    throw Failure(EX_IOERR, fmt::format("store {}: {}", name(), cause));
  }

  Descriptor training_lock_;
  Connection connection_{nullptr, sqlite3_close_v2};
  std::map<std::string, Statement, std::less<>> statements_;
};

// The file appears whole, so one that is empty has been cut, and must not pass for a new store.
void create_file(const std::filesystem::path& file) {
  std::string temporary = file.parent_path() / ("." + file.filename().string() + ".tmp-XXXXXX");
  if (!Descriptor(mkostemp(temporary.data(), O_CLOEXEC))) fail_on_file("create", file);
  {
    Sqlite fresh(temporary, {});
    fresh.execute("PRAGMA page_size = 16384");
    fresh.execute("PRAGMA journal_mode = WAL");
  }
  if (link(temporary.c_str(), file.c_str()) != 0 && errno != EEXIST) fail_on_file("create", file);
  unlink(temporary.c_str());
}

}  // namespace

std::unique_ptr<Database> open_sqlite(const std::filesystem::path& file, const Timeouts& timeouts,
                                      const char* remedy) {
  if (!std::filesystem::exists(file)) create_file(file);
  if (faccessat(AT_FDCWD, file.c_str(), R_OK | W_OK, AT_EACCESS) != 0) {
    if (errno != EACCES) fail_on_file("open", file);
    throw Failure(EX_NOPERM,
                  fmt::format("cannot open {}: Permission denied\nrun this as root or as the owner of "
                              "state_dir, who must also own that file",
                              file.string()));
  }
  auto database = std::make_unique<Sqlite>(file, timeouts, remedy);
  // SQLite reads a cut page as if it ended in zeros.
  const auto size = static_cast<int64_t>(std::filesystem::file_size(file));
  if (size == 0 || size % 4096 != 0) database->fail_as_damaged("the file is truncated");
  return database;
}

}  // namespace nbmilter
