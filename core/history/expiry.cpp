#include "core/history/expiry.h"

#include "core/history/block.h"

namespace nbmilter {
namespace {

constexpr int kBlocksAtOnce = 200;
constexpr Timestamp kEndOfTime = std::numeric_limits<Timestamp>::max();

// The file does not shrink; its free pages are used again.
int64_t used_bytes(Database& history) {
  return (history.integer("PRAGMA page_count") - history.integer("PRAGMA freelist_count")) *
         history.integer("PRAGMA page_size");
}

void remove_rows_before(Database& history, int64_t block, Timestamp time) {
  const int64_t first = block * kBlockRows;
  const int64_t last = first + kBlockRows - 1;
  history.execute(
      "DELETE FROM texts WHERE row IN (SELECT number FROM rows WHERE number BETWEEN $1 AND $2 AND time < $3)",
      {first, last, time});
  history.execute("DELETE FROM rows WHERE number BETWEEN $1 AND $2 AND time < $3", {first, last, time});
  history.execute("DELETE FROM blocks WHERE number = $1 AND latest < $2", {block, time});
  history.execute("UPDATE blocks SET earliest = $2 WHERE number = $1", {block, time});
}

// False if nothing was due.
bool expire_a_block(Database& history, const Retention& retention) {
  const Timestamp time = used_bytes(history) > retention.bytes ? kEndOfTime : retention.since;
  std::optional<int64_t> block;
  history.query("SELECT number FROM blocks WHERE earliest < $1 ORDER BY earliest LIMIT 1", {time},
                [&](const Row& found) { block = found.integer(0); });
  if (block) remove_rows_before(history, *block, time);
  return block.has_value();
}

}  // namespace

bool expire_rows(Database& history, const Retention& retention) {
  Transaction transaction(history, Access::append);
  history.execute(
      "DELETE FROM texts WHERE row IN"
      " (SELECT row FROM texts WHERE reach < (SELECT max(reach) FROM texts) - $1 ORDER BY reach LIMIT $2)",
      {retention.bytes / 2, kBlocksAtOnce * kBlockRows});
  int expired = 0;
  while (expired < kBlocksAtOnce && expire_a_block(history, retention)) ++expired;
  transaction.commit();
  return expired == kBlocksAtOnce;
}

}  // namespace nbmilter
