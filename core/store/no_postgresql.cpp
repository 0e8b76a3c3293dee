// Takes the place of postgresql.cpp in a build without libpq.
#include "core/store/database.h"
#include "core/store/postgresql.h"

namespace nbmilter {
namespace {

[[noreturn]] void refuse() {
  throw Failure(EX_CONFIG,
                "this nbmilter was built without PostgreSQL; leave store out to use SQLite, or build with "
                "-DNBMILTER_POSTGRESQL=ON");
}

}  // namespace

std::optional<ConnectionOptions> connection_options(const std::string& /*uri*/) {
  refuse();
}

std::unique_ptr<Database> open_postgresql(const std::string& /*uri*/, const Timeouts& /*timeouts*/) {
  refuse();
}

}  // namespace nbmilter
