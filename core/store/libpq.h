#pragma once

#include <libpq-fe.h>

#include <memory>
#include <string>

#include "core/os/late_library.h"

#define LIBPQ(name) FROM_LIBRARY("libpq.so.5", name)

namespace nbmilter {

// Ends at an option with no keyword. Null if libpq cannot read the URI.
inline auto connection_options(const std::string& uri) {
  return std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)>(
      LIBPQ(PQconninfoParse)(uri.c_str(), nullptr), LIBPQ(PQconninfoFree));
}

}  // namespace nbmilter
