// Which of the store's messages a model learns from. Pure, and each list keeps the order of its input.
#pragma once

#include <vector>

#include "core/learning/learning_settings.h"
#include "core/store/messages.h"

namespace nbmilter {

struct Selection {
  std::vector<Entry> chosen;
  std::vector<Entry> over_share;  // stay in the store, unused: one user gave too many
  std::vector<Entry> expired;     // to be removed from the store
};

// Limits each user's share of a class, preferring their newest mail. The postmaster's mail has no limit.
Selection select_messages(std::vector<Entry> messages);
// The same, after retention by age and count.
Selection select_messages(std::vector<Entry> messages, const LearningSettings& settings, Timestamp now);

bool is_enough_to_train(const std::vector<Entry>& messages);

}  // namespace nbmilter
