// The rows from which Recent is built. Each write gets a higher serial number, so a reader fetches only what
// is new. Each removal starts a new epoch, and readers then begin again. Writes run in the caller's
// transaction.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/store/store.h"

namespace nbmilter {

struct RecentRow {
  // The numbers are stored.
  enum class Kind : uint8_t { correction = 0, letter_key = 1, letter = 2, correspondent = 3 };

  Kind kind = Kind::correction;
  std::string user;  // whose `forget --user` removes it
  std::string key;   // with the kind and the user, it names the row. For a correction, the message's id
  Timestamp learned_at = 0;
  std::string value;
  int64_t serial = 0;  // set by the store
};

// How far a reader has come.
struct RecentPosition {
  int64_t epoch = 0;
  int64_t serial = 0;

  bool operator==(const RecentPosition&) const = default;
};

// Replaces the row of the same name.
void write_recent(Database& store, const RecentRow& row);
// False if there was no such row.
bool remove_recent(Database& store, const RecentRow& row);

// For a query of all the table's columns.
std::vector<RecentRow> select_recent(Database& store, const char* sql,
                                     std::initializer_list<SqlValue> values);

RecentPosition read_recent_position(Database& store);
// The next few thousand, by serial number.
std::vector<RecentRow> read_recent_after(Database& store, int64_t serial);
// Calls `visit` with each, by serial number. It may remove rows.
void for_each_recent(Database& store, const std::function<void(const RecentRow&)>& visit);

}  // namespace nbmilter
