// Whether learning goes on as it should. Cheap enough for the daemon to ask once a minute.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/store/store.h"

namespace nbmilter {

// The timer runs every hour, and train_every is at most half of this.
inline constexpr Timestamp kLongestTrainingGap = kDay / 2;

struct SetAside {
  std::string user;
  size_t ham = 0;
  size_t spam = 0;
};

struct Health {
  std::vector<SetAside> set_aside;  // the user with the most first
  // Since when a training has been due: the last one if a timer ran it, or else the first label after it.
  // 0 if none is.
  Timestamp training_due_since = 0;
  bool is_training_scheduled = false;  // a timer or the daemon ran the last one

  size_t labels_set_aside() const;
  Timestamp training_delay(Timestamp now) const {
    return training_due_since == 0 ? 0 : std::max<Timestamp>(0, now - training_due_since);
  }
  bool has_training_stopped(Timestamp now) const { return training_delay(now) > kLongestTrainingGap; }
};

Health read_health(Database& store, Timestamp now);

// For a training that began at that time and has dealt with every label, even if it had nothing to do.
void note_training(Database& store, Timestamp began_at, bool by_timer);

}  // namespace nbmilter
