// The little that differs between SQLite and PostgreSQL. The rest of core/store is written once, on this.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "core/failure.h"

namespace nbmilter {

// The store is busy, down or does not answer. The same call may succeed later.
class StoreUnavailable : public Failure {
 public:
  explicit StoreUnavailable(const std::string& message) : Failure(EX_TEMPFAIL, message) {}
};

// How long a call waits before it throws StoreUnavailable.
struct Timeouts {
  std::chrono::milliseconds for_lock;
  std::chrono::milliseconds for_answer;
};

enum class Access : uint8_t {
  read,       // sees one state throughout
  append,     // adds a few rows, beside other writers where the database can
  import,     // adds many rows; one at a time, since two could deadlock
  exclusive,  // the only writer
};

struct Blob {
  std::string_view bytes;
};
using SqlValue = std::variant<int64_t, std::string_view, Blob>;

inline int64_t as_number(bool flag) {
  return flag ? 1 : 0;
}

inline constexpr const char* kStoreRemedy =
    "restore it from a backup, or move it away and train again from your mailboxes";

class Row {
 public:
  virtual ~Row() = default;
  virtual int64_t integer(int column) const = 0;
  // Valid until the reader returns.
  virtual std::string_view bytes(int column) const = 0;
  std::string text(int column) const { return std::string(bytes(column)); }
};
using RowReader = std::function<void(const Row&)>;

// One connection, for one thread at a time. Every call throws a Failure that names the store.
class Database {
 public:
  // `remedy` says what to do if it is damaged.
  explicit Database(std::string name, const char* remedy = kStoreRemedy)
      : name_(std::move(name)), remedy_(remedy) {}
  Database(const Database&) = delete;
  virtual ~Database() = default;

  // Never holds a password.
  const std::string& name() const { return name_; }
  [[noreturn]] void fail_as_damaged(std::string_view cause) const;

  // Runs one statement, with $1, $2, ... as its parameters. Returns how many rows it changed.
  size_t execute(const char* sql, std::initializer_list<SqlValue> values = {}) {
    return run(sql, values, {});
  }
  // Runs statements that are parted by semicolons, and hold none themselves.
  void execute_each(std::string_view statements);
  void query(const char* sql, std::initializer_list<SqlValue> values, const RowReader& read) {
    run(sql, values, read);
  }
  // The first column of the last row; 0 if there is no row.
  int64_t integer(const char* sql, std::initializer_list<SqlValue> values = {});

  virtual void begin(Access access) = 0;
  // 0 for an empty database.
  virtual int64_t schema_version() = 0;
  virtual void set_schema_version(int64_t version) = 0;
  // Sets how new tables are stored, where the database offers a choice.
  virtual void tune_tables() {}
  // For a process that reads large tables only in passing.
  virtual void keep_cache_small() {}
  // Only one connection holds it. It lasts until that one closes, or its process dies.
  virtual bool try_training_lock() = 0;
  // Checks the structure of the files, where they are ours to check.
  virtual void verify() {}
  // Rewrites the files, so that they hold nothing of deleted rows. Outside a transaction.
  virtual void scrub() = 0;
  // Wakes the connections that await news, when the transaction commits.
  virtual void send_news() {}
  // Returns after `at_most`, or sooner if there was news since the call before.
  virtual void await_news(std::chrono::milliseconds at_most) = 0;

 private:
  virtual size_t run(const char* sql, std::initializer_list<SqlValue> values, const RowReader& read) = 0;

  std::string name_;
  const char* remedy_;
};

// Rolls back unless it was committed.
class Transaction {
 public:
  Transaction(Database& database, Access access);
  Transaction(const Transaction&) = delete;
  ~Transaction() { abandon(); }

  void commit();

 private:
  void abandon() noexcept;

  Database& database_;
  bool open_ = true;
};

// Makes the file if it is missing.
std::unique_ptr<Database> open_sqlite(const std::filesystem::path& file, const Timeouts& timeouts,
                                      const char* remedy = kStoreRemedy);
std::unique_ptr<Database> open_postgresql(const std::string& uri, const Timeouts& timeouts);

}  // namespace nbmilter
