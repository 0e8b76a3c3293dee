// Single numbers that the store keeps about itself.
#pragma once

#include "core/store/database.h"

namespace nbmilter {

// 0 if it was never written.
inline int64_t read_fact(Database& store, std::string_view name) {
  return store.integer("SELECT value FROM facts WHERE name = $1", {name});
}

inline void write_fact(Database& store, std::string_view name, int64_t value) {
  store.execute("INSERT INTO facts VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2",
                {name, value});
}

}  // namespace nbmilter
