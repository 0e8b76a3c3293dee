// From what 0.1.0 stored (docs/formats.md).
#pragma once

#include <functional>

#include "core/store/messages.h"

namespace nbmilter {

// From an excerpt that 0.1.0 made.
Record record_from_version1(const Excerpt& excerpt);

// Runs inside the caller's exclusive transaction. `create_tables` makes those of today's tables that are
// missing.
void migrate_from_version1(Database& store, const std::function<void()>& create_tables);

}  // namespace nbmilter
