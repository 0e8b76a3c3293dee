#include "core/store/database.h"

#include <fmt/format.h>

#include "core/text/ascii.h"

namespace nbmilter {

void Database::fail_as_damaged(std::string_view cause) const {
  throw Failure(EX_DATAERR, fmt::format("store {} is damaged: {}\n{}", name_, cause, remedy_));
}

void Database::execute_each(std::string_view statements) {
  while (!statements.empty()) execute(std::string(take_until(statements, ';')).c_str());
}

int64_t Database::integer(const char* sql, std::initializer_list<SqlValue> values) {
  int64_t found = 0;
  query(sql, values, [&](const Row& row) { found = row.integer(0); });
  return found;
}

Transaction::Transaction(Database& database, Access access) : database_(database) {
  try {
    database_.begin(access);
  } catch (const Failure&) {
    abandon();
    throw;
  }
}

void Transaction::commit() {
  database_.execute("COMMIT");
  open_ = false;
}

void Transaction::abandon() noexcept {
  try {
    if (open_) database_.execute("ROLLBACK");
  } catch (const std::exception&) {
    // The error that ended the transaction, such as a full disk, has rolled it back already.
  }
}

}  // namespace nbmilter
