#include "core/store/postgresql.h"

#include <endian.h>
#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <cstdlib>
#include <vector>

#include "core/os/files.h"
#include "core/os/late_library.h"
#include "core/store/database.h"
#include "core/text/ascii.h"

#define LIBPQ(name) FROM_LIBRARY("libpq.so.5", name)

namespace nbmilter {
namespace {

using Clock = std::chrono::steady_clock;
using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Advisory locks; the high bytes spell "nbmilt".
constexpr int64_t kWriteLock = 0x6e626d696c740001;
constexpr int64_t kImportLock = kWriteLock + 1;
constexpr int64_t kTrainingLock = kWriteLock + 2;

constexpr int kBinary = 1;

class PostgresqlRow : public Row {
 public:
  PostgresqlRow(const PGresult* result, int row) : result_(result), row_(row) {}

  int64_t integer(int column) const override {
    uint64_t value = 0;
    for (const char byte : bytes(column)) value = value << 8 | static_cast<unsigned char>(byte);
    return static_cast<int64_t>(value);
  }
  std::string_view bytes(int column) const override {
    return {LIBPQ(PQgetvalue)(result_, row_, column),
            static_cast<size_t>(LIBPQ(PQgetlength)(result_, row_, column))};
  }

 private:
  const PGresult* result_;
  int row_;
};

// Values in the binary form that the server takes.
struct Parameters {
  explicit Parameters(std::initializer_list<SqlValue> values) : formats(values.size(), kBinary) {
    constexpr std::array<Oid, 3> kTypes = {20, 25, 17};  // bigint, text and bytea, in the order of SqlValue
    integers.reserve(values.size());
    for (const SqlValue& value : values) {
      std::string_view bytes;
      if (const auto* integer = std::get_if<int64_t>(&value)) {
        bytes = {reinterpret_cast<const char*>(&integers.emplace_back(htobe64(*integer))), sizeof *integer};
      } else {
        const auto* blob = std::get_if<Blob>(&value);
        bytes = blob != nullptr ? blob->bytes : std::get<std::string_view>(value);
      }
      types.push_back(kTypes.at(value.index()));
      starts.push_back(bytes.empty() ? "" : bytes.data());
      sizes.push_back(static_cast<int>(bytes.size()));
    }
  }

  std::vector<uint64_t> integers;
  std::vector<Oid> types;
  std::vector<const char*> starts;
  std::vector<int> sizes;
  std::vector<int> formats;
};

// Built from the parts that are no secret. libpq's own complaint about a URI may quote all of it.
std::string public_name(const std::string& uri) {
  auto options = connection_options(uri);
  if (!options) throw Failure(EX_CONFIG, "store: the URI is malformed");
  return fmt::format("postgresql://{}/{}", (*options)["host"], (*options)["dbname"]);
}

std::string systemd_password() {
  const char* folder = std::getenv("CREDENTIALS_DIRECTORY");
  if (folder == nullptr) return {};
  const std::filesystem::path file = std::filesystem::path(folder) / "store-password";
  if (!std::filesystem::exists(file)) return {};
  const std::string text = read_file(file);
  return text.substr(0, text.find_first_of("\r\n"));
}

class Postgresql : public Database {
 public:
  Postgresql(const std::string& uri, const Timeouts& timeouts)
      : Database(public_name(uri)), timeouts_(timeouts) {
    const std::string password = systemd_password();
    const char* seconds = timeouts.for_answer > std::chrono::seconds(10) ? "10" : "2";
    // What the URI says overrides what comes before it.
    const std::array<const char*, 5> keys = {"fallback_application_name", "connect_timeout", "password",
                                             "dbname"};
    const std::array<const char*, 5> values = {"nbmilter", seconds, password.c_str(), uri.c_str()};
    connection_.reset(LIBPQ(PQconnectdbParams)(keys.data(), values.data(), 1));
    if (LIBPQ(PQstatus)(connection()) != CONNECTION_OK || LIBPQ(PQsetnonblocking)(connection(), 1) != 0)
      fail_as_lost();
    LIBPQ(PQsetNoticeProcessor)
    (connection(), [](void*, const char*) {}, nullptr);
    // The keepalives free the locks of a host that lost its power.
    execute(
        "SELECT set_config('lock_timeout', $1, false), set_config('tcp_keepalives_idle', '60', false),"
        " set_config('tcp_keepalives_interval', '10', false)",
        {std::to_string(timeouts.for_lock.count())});
  }

  void begin(Access access) override {
    if (access == Access::read) {
      execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
      return;
    }
    execute("BEGIN ISOLATION LEVEL READ COMMITTED");
    if (access == Access::import) execute("SELECT pg_advisory_xact_lock($1)", {kImportLock});
    execute(access == Access::exclusive ? "SELECT pg_advisory_xact_lock($1)"
                                        : "SELECT pg_advisory_xact_lock_shared($1)",
            {kWriteLock});
  }

  int64_t schema_version() override {
    // to_regclass() would answer from a cache that misses what a racing host has just made.
    const bool exists = integer(
                            "SELECT count(*) FROM pg_tables WHERE tablename = 'store_version'"
                            " AND schemaname = current_schema()") != 0;
    return exists ? integer("SELECT max(version) FROM store_version") : 0;
  }
  void set_schema_version(int64_t version) override {
    execute("CREATE TABLE IF NOT EXISTS store_version (version BIGINT PRIMARY KEY)");
    execute("INSERT INTO store_version VALUES ($1)", {version});
  }

  void tune_tables() override {
    // The planner's statistics would keep samples of mail that scrub() does not reach.
    execute("ALTER TABLE records ALTER record SET STATISTICS 0, ALTER record SET STORAGE EXTERNAL");
    execute("ALTER TABLE generations ALTER model SET STORAGE EXTERNAL");
  }

  bool try_training_lock() override {
    return integer("SELECT pg_try_advisory_lock($1)", {kTrainingLock}) != 0;
  }

  void scrub() override { execute("VACUUM FULL records, labels, recent"); }

  void send_news() override { execute("NOTIFY nbmilter"); }
  void await_news(std::chrono::milliseconds at_most) override {
    const auto deadline = Clock::now() + at_most;
    if (!std::exchange(listening_, true)) {
      execute("LISTEN nbmilter");
      return;  // what was sent before is lost, so the caller must look
    }
    bool news = false;
    do {
      for (PGnotify* notice = nullptr; (notice = LIBPQ(PQnotifies)(connection())) != nullptr; news = true) {
        LIBPQ(PQfreemem)(notice);
      }
    } while (!news && await_socket(POLLIN, deadline));
  }

 private:
  PGconn* connection() const { return connection_.get(); }

  size_t run(const char* sql, std::initializer_list<SqlValue> values, const RowReader& read) override {
    const Parameters parameters(values);
    if (LIBPQ(PQsendQueryParams)(connection(), sql, static_cast<int>(values.size()), parameters.types.data(),
                                 parameters.starts.data(), parameters.sizes.data(), parameters.formats.data(),
                                 kBinary) == 0) {
      fail_as_lost();
    }
    const Result result = await_result();
    check(result.get());
    for (int row = 0; read && row < LIBPQ(PQntuples)(result.get()); ++row)
      read(PostgresqlRow(result.get(), row));
    return std::strtoull(LIBPQ(PQcmdTuples)(result.get()), nullptr, 10);
  }

  // libpq's blocking calls would wait for ever on a hung server.
  Result await_result() {
    Result last(nullptr, LIBPQ(PQclear));
    while (true) {
      const int unsent = LIBPQ(PQflush)(connection());
      if (unsent < 0) fail_as_lost();
      if (unsent == 0 && LIBPQ(PQisBusy)(connection()) == 0) {
        PGresult* next = LIBPQ(PQgetResult)(connection());
        if (next == nullptr) return last;
        last.reset(next);
      } else if (!await_socket(unsent > 0 ? POLLIN | POLLOUT : POLLIN, Clock::now() + timeouts_.for_answer)) {
        connection_.reset();
        throw StoreUnavailable(fmt::format("store {} does not answer", name()));
      }
    }
  }

  // Takes in what has arrived. False at the deadline.
  bool await_socket(short events, Clock::time_point deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    pollfd socket{LIBPQ(PQsocket)(connection()), events, 0};
    if (left <= 0 || poll(&socket, 1, static_cast<int>(left)) == 0) return false;
    if (LIBPQ(PQconsumeInput)(connection()) == 0) fail_as_lost();
    return true;
  }

  void check(const PGresult* result) const {
    if (LIBPQ(PQresultStatus)(result) == PGRES_COMMAND_OK || LIBPQ(PQresultStatus)(result) == PGRES_TUPLES_OK)
      return;
    const char* state = LIBPQ(PQresultErrorField)(result, PG_DIAG_SQLSTATE);
    if (state == nullptr) fail_as_lost();
    const std::string message =
        fmt::format("store {}: {}", name(), LIBPQ(PQresultErrorField)(result, PG_DIAG_MESSAGE_PRIMARY));
    // A lost connection, a standby, a deadlock, a full disk, a lock's timeout and a shutdown all pass.
    for (const std::string_view passing : {"08", "25006", "40", "53", "55P03", "57"}) {
      if (std::string_view(state).starts_with(passing)) throw StoreUnavailable(message);
    }
    throw Failure(EX_IOERR, message);
  }

  [[noreturn]] void fail_as_lost() const {
    std::string_view cause = LIBPQ(PQerrorMessage)(connection());
    throw StoreUnavailable(fmt::format("store {}: {}", name(), take_until(cause, '\n')));
  }

  Timeouts timeouts_;
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, LIBPQ(PQfinish)};
  bool listening_ = false;
};

}  // namespace

std::optional<ConnectionOptions> connection_options(const std::string& uri) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parsed(
      LIBPQ(PQconninfoParse)(uri.c_str(), nullptr), LIBPQ(PQconninfoFree));
  if (!parsed) return std::nullopt;
  ConnectionOptions options;
  for (const auto* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) options[option->keyword] = option->val;
  }
  return options;
}

std::unique_ptr<Database> open_postgresql(const std::string& uri, const Timeouts& timeouts) {
  return std::make_unique<Postgresql>(uri, timeouts);
}

}  // namespace nbmilter
