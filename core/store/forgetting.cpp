#include "core/store/forgetting.h"

#include "core/store/correction_rows.h"

namespace nbmilter {
namespace {

bool remove_if_unlabelled(Database& store, std::string_view id) {
  return store.execute(
             "DELETE FROM records WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM labels WHERE id = $1)", {id}) !=
         0;
}

}  // namespace

bool LabelFilter::matches(const Entry& entry) const {
  return (!user || entry.user == *user) && entry.learned_at >= since && entry.learned_at < until &&
         (!only_set_aside || entry.is_set_aside()) && (!only_reports || entry.reported);
}

size_t forget_labels(Database& store, std::span<const Entry> labels, Timestamp now) {
  size_t messages = 0;
  for (const Entry& entry : labels) {
    store.execute("DELETE FROM labels WHERE id = $1 AND reporter = $2 AND reported = $3",
                  {entry.id, entry.user, as_number(entry.reported)});
    remove_correction(store, entry);
    if (!remove_if_unlabelled(store, entry.id)) continue;
    bar(store, entry.id, now);
    ++messages;
  }
  return messages;
}

void bar(Database& store, std::string_view id, Timestamp at) {
  store.execute(
      "INSERT INTO forgotten VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET forgotten_at = $2"
      " WHERE forgotten.forgotten_at < $2",
      {id, at});
}

void expire(Database& store, std::span<const Entry> entries) {
  for (const Entry& entry : entries) {
    store.execute("DELETE FROM labels WHERE id = $1 AND (seen_at <= $2 OR reported < $3)",
                  {entry.id, entry.seen_at, as_number(entry.reported)});
    remove_if_unlabelled(store, entry.id);
  }
}

}  // namespace nbmilter
