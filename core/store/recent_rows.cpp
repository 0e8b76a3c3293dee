#include "core/store/recent_rows.h"

#include <random>

#include "core/store/facts.h"

namespace nbmilter {
namespace {

// Random, so that another store is not taken for this one.
void begin_epoch(Database& store) {
  std::random_device random;
  write_fact(store, "recent_epoch", int64_t{random() | 1} << 31 | random());
}

}  // namespace

void write_recent(Database& store, const RecentRow& row) {
  // The counter's row stays locked until the commit, so serial numbers become visible in their order.
  const int64_t serial = store.integer(
      "INSERT INTO facts VALUES ('recent_serial', 1) ON CONFLICT (name) DO UPDATE SET value = facts.value + "
      "1 RETURNING value");
  if (serial == 1) begin_epoch(store);
  store.execute(
      "INSERT INTO recent VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (kind, reporter, name) DO UPDATE SET "
      "learned_at = $4, value = $5, serial = $6",
      {static_cast<int64_t>(row.kind), row.user, row.key, row.learned_at, Blob{row.value}, serial});
}

bool remove_recent(Database& store, const RecentRow& row) {
  const bool was_there = store.execute("DELETE FROM recent WHERE kind = $1 AND reporter = $2 AND name = $3",
                                       {static_cast<int64_t>(row.kind), row.user, row.key}) != 0;
  if (was_there) begin_epoch(store);
  return was_there;
}

RecentPosition read_recent_position(Database& store) {
  return {read_fact(store, "recent_epoch"), read_fact(store, "recent_serial")};
}

std::vector<RecentRow> select_recent(Database& store, const char* sql,
                                     std::initializer_list<SqlValue> values) {
  std::vector<RecentRow> rows;
  store.query(sql, values, [&](const Row& row) {
    rows.push_back({static_cast<RecentRow::Kind>(row.integer(0)), row.text(1), row.text(2), row.integer(3),
                    row.text(4), row.integer(5)});
  });
  return rows;
}

std::vector<RecentRow> read_recent_after(Database& store, int64_t serial) {
  return select_recent(store, "SELECT * FROM recent WHERE serial > $1 ORDER BY serial LIMIT 4096", {serial});
}

void for_each_recent(Database& store, const std::function<void(const RecentRow&)>& visit) {
  for (auto rows = read_recent_after(store, 0); !rows.empty();
       rows = read_recent_after(store, rows.back().serial)) {
    for (const RecentRow& row : rows) visit(row);
  }
}

}  // namespace nbmilter
