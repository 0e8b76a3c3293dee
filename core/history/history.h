// What this host's daemon decided, in an SQLite file of its own (docs/monitoring.md).
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/history/filter.h"
#include "core/mail/record.h"

namespace nbmilter {

std::filesystem::path history_path(const std::filesystem::path& state_dir);

// Makes the file if it is missing, for its owner alone.
std::unique_ptr<Database> open_history(const std::filesystem::path& state_dir, const Timeouts& timeouts);

struct NewRow {
  HistoryRow row;
  std::string packed_record = {};  // empty if the text is not to be kept
};

// Adds the rows and counts them, all or none.
void append_rows(Database& history, std::span<const NewRow> rows);

// Gives `take` each matching row, the last written first, until it returns false. It holds no lock while
// `take` runs.
void search_rows(Database& history, const HistoryFilter& filter, const std::function<bool(HistoryRow)>& take);

// Nothing if its text was not kept, or has made way.
std::optional<Record> kept_record(Database& history, const HistoryRow& row);

// The rows of mail to or from this user. A name without a domain is a login, and a recipient in any domain.
std::vector<int64_t> rows_of_user(Database& history, const std::string& user);
// Leaves nothing of them or their text in the files. Their counts stay.
void erase_rows(Database& history, std::span<const int64_t> numbers);

}  // namespace nbmilter
