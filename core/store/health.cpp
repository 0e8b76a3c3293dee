#include "core/store/health.h"

#include <map>

#include "core/store/entry.h"
#include "core/store/facts.h"

namespace nbmilter {

size_t Health::labels_set_aside() const {
  size_t count = 0;
  for (const SetAside& source : set_aside) count += source.ham + source.spam;
  return count;
}

Health read_health(Database& store, Timestamp now) {
  std::map<std::string, SetAside> by_user;
  store.query("SELECT reporter, spam, count(*) FROM labels WHERE review IN ($1, $2) GROUP BY reporter, spam",
              {static_cast<int64_t>(Review::doubted), static_cast<int64_t>(Review::refused)},
              [&](const Row& row) {
                SetAside& source = by_user[row.text(0)];
                source.user = row.text(0);
                (row.integer(1) != 0 ? source.spam : source.ham) = static_cast<size_t>(row.integer(2));
              });
  Health health;
  for (auto& [user, source] : by_user) health.set_aside.push_back(std::move(source));
  std::ranges::stable_sort(health.set_aside, std::greater(),
                           [](const SetAside& source) { return source.ham + source.spam; });

  Timestamp trained_at = read_fact(store, "trained_at");
  if (trained_at > now + kLongestTrainingGap) trained_at = 0;  // by a wrong clock
  health.is_training_scheduled = trained_at != 0 && read_fact(store, "trained_by_timer") != 0;
  health.training_due_since =
      health.is_training_scheduled
          ? trained_at
          : store.integer("SELECT coalesce(min(learned_at), 0) FROM labels WHERE learned_at > $1",
                          {trained_at});
  return health;
}

void note_training(Database& store, Timestamp began_at, bool by_timer) {
  write_fact(store, "trained_at", began_at);
  write_fact(store, "trained_by_timer", as_number(by_timer));
}

}  // namespace nbmilter
