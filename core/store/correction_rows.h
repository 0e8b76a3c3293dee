// Corrections as rows of Recent.
#pragma once

#include <optional>

#include "core/judge/corrections.h"
#include "core/store/entry.h"
#include "core/store/recent_rows.h"

namespace nbmilter {

RecentRow correction_row(const Entry& report, const Record& record);
// Nothing if the row is of another kind, or damaged.
std::optional<Correction> correction_in(const RecentRow& row);

// The row that has this serial number, unless it has been replaced or removed.
std::optional<RecentRow> find_correction(Database& store, int64_t serial);
// One user's, the newest first.
std::vector<RecentRow> list_corrections(Database& store, std::string_view user);

// These two run inside the caller's transaction.
void remove_correction(Database& store, const Entry& report);
// Retention does not reach corrections, so this bounds those of any one user.
void trim_corrections(Database& store);

}  // namespace nbmilter
