#include "core/history/history.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/history/block.h"
#include "core/history/counts.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr int64_t kVersion = 1;
// A text's `reach` is its size plus that of the text before, so two of them tell how much lies between.
constexpr std::string_view kSchema = R"(
  CREATE TABLE rows (number INTEGER PRIMARY KEY, time INTEGER NOT NULL, packed BLOB NOT NULL);
  CREATE TABLE blocks (
    number INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, latest INTEGER NOT NULL, keys BLOB NOT NULL);
  CREATE INDEX blocks_by_age ON blocks (earliest);
  CREATE TABLE texts (
    row INTEGER PRIMARY KEY, reach INTEGER NOT NULL, rescued INTEGER NOT NULL, record BLOB NOT NULL);
  CREATE INDEX texts_by_reach ON texts (reach);
  CREATE TABLE counts (
    day INTEGER, domain TEXT, messages INTEGER, tagged INTEGER, held INTEGER, refused INTEGER, rescued INTEGER,
    PRIMARY KEY (day, domain)) WITHOUT ROWID)";

void create_tables(Database& history) {
  Transaction transaction(history, Access::exclusive);
  if (history.schema_version() != 0) return;
  history.execute_each(kSchema);
  history.set_schema_version(kVersion);
  transaction.commit();
}

// `rows` all lie in one block, and are numbered from `first`.
void index_rows(Database& history, int64_t first, std::span<const NewRow> rows) {
  const int64_t block = first / kBlockRows;
  std::string keys;
  history.query("SELECT keys FROM blocks WHERE number = $1", {block},
                [&](const Row& found) { keys = found.bytes(0); });
  for (const NewRow& added : rows) add_to_block(keys, first++, keys_of(added.row));
  const auto [earliest, latest] =
      std::ranges::minmax_element(rows, {}, [](const NewRow& added) { return added.row.time; });
  history.execute(
      "INSERT INTO blocks VALUES ($1, $2, $3, $4) ON CONFLICT DO UPDATE"
      " SET earliest = min(earliest, $2), latest = max(latest, $3), keys = $4",
      {block, earliest->row.time, latest->row.time, Blob{keys}});
}

void insert_row(Database& history, int64_t number, const NewRow& added) {
  history.execute("INSERT INTO rows VALUES ($1, $2, $3)",
                  {number, added.row.time, Blob{pack_row(added.row)}});
  if (added.packed_record.empty()) return;
  history.execute("INSERT INTO texts SELECT $1, coalesce(max(reach), 0) + length($2), 0, $2 FROM texts",
                  {number, Blob{added.packed_record}});
}

std::optional<HistoryRow> read_row(Database& history, int64_t number) {
  std::optional<HistoryRow> row;
  history.query("SELECT time, packed FROM rows WHERE number = $1", {number}, [&](const Row& found) {
    try {
      row = unpack_row(found.bytes(1));
    } catch (const Failure&) {
      history.fail_as_damaged(fmt::format("row {} is corrupt", number));
    }
    row->time = found.integer(0);
    row->number = number;
  });
  return row;
}

struct Candidates {
  int64_t block;
  std::bitset<kBlockRows> rows;
};

// Those of some blocks before `end`, the last first. Empty if no such block is in the filter's span.
std::vector<Candidates> candidates_before(Database& history, int64_t end, const HistoryFilter& filter) {
  const std::vector<SearchKey> keys = keys_of(filter);
  std::vector<Candidates> found;
  history.query(
      "SELECT number, keys FROM blocks WHERE number < $1 AND latest >= $2 AND +earliest < $3"
      " ORDER BY number DESC LIMIT 64",
      {end, filter.since, filter.until},
      [&](const Row& block) { found.push_back({block.integer(0), rows_with(block.bytes(1), keys)}); });
  return found;
}

}  // namespace

std::filesystem::path history_path(const std::filesystem::path& state_dir) {
  return state_dir / "history.db";
}

std::unique_ptr<Database> open_history(const std::filesystem::path& state_dir, const Timeouts& timeouts) {
  std::unique_ptr<Database> history =
      open_sqlite(history_path(state_dir), timeouts,
                  "remove history.db* from state_dir, and the daemon starts a new history");
  // A power cut may lose the last rows, which saves a sync for each write.
  history->execute("PRAGMA synchronous = NORMAL");
  history->execute("PRAGMA cache_size = -2048");  // KB
  history->execute("PRAGMA journal_size_limit = 33554432");
  if (history->schema_version() == 0) create_tables(*history);
  if (history->schema_version() != kVersion) history->fail_as_damaged("it is from a newer release");
  return history;
}

void append_rows(Database& history, std::span<const NewRow> rows) {
  Transaction transaction(history, Access::append);
  count_rows(history, rows);
  int64_t number = history.integer("SELECT coalesce(max(number) + 1, 0) FROM rows");
  while (!rows.empty()) {
    const auto in_block = rows.first(std::min<size_t>(rows.size(), kBlockRows - number % kBlockRows));
    index_rows(history, number, in_block);
    for (const NewRow& added : in_block) insert_row(history, number++, added);
    rows = rows.subspan(in_block.size());
  }
  transaction.commit();
}

void search_rows(Database& history, const HistoryFilter& filter,
                 const std::function<bool(HistoryRow)>& take) {
  for (int64_t end = std::numeric_limits<int64_t>::max();;) {
    const std::vector<Candidates> found = candidates_before(history, end, filter);
    if (found.empty()) return;
    for (const auto& [block, rows] : found) {
      for (int64_t place = rows.any() ? kBlockRows : 0; place-- > 0;) {
        std::optional<HistoryRow> row;
        if (rows[place]) row = read_row(history, block * kBlockRows + place);
        if (row && filter.matches(*row) && !take(std::move(*row))) return;
      }
    }
    end = found.back().block;
  }
}

std::optional<Record> kept_record(Database& history, const HistoryRow& row) {
  std::optional<Record> record;
  history.query("SELECT record FROM texts WHERE row = $1", {row.number}, [&](const Row& found) {
    record = unpack_record(found.bytes(0));
    if (!record) history.fail_as_damaged(fmt::format("the text of row {} is corrupt", row.number));
  });
  return record;
}

std::vector<int64_t> rows_of_user(Database& history, const std::string& user) {
  const bool has_domain = user.contains('@');
  const std::string pattern = has_domain ? user : user + '@';
  std::set<int64_t> numbers;
  search_rows(history, {.to = pattern}, [&](const HistoryRow& row) {
    numbers.insert(row.number);
    return true;
  });
  search_rows(history, {.from = pattern}, [&](const HistoryRow& row) {
    if (has_domain || equal_ignoring_case(row.login, user)) numbers.insert(row.number);
    return true;
  });
  return {numbers.begin(), numbers.end()};
}

void erase_rows(Database& history, std::span<const int64_t> numbers) {
  Transaction transaction(history, Access::exclusive);
  for (const int64_t number : numbers) {
    history.execute("DELETE FROM rows WHERE number = $1", {number});
    history.execute("DELETE FROM texts WHERE row = $1", {number});
  }
  transaction.commit();
  if (!numbers.empty()) history.scrub();
}

}  // namespace nbmilter
