// Which of the store's messages a model learns from. Pure, and each list keeps the order of its input.
#pragma once

#include <vector>

#include "core/store/messages.h"

namespace nbmilter {

struct Selection {
  std::vector<Entry> chosen;
  // These stay in the store, unused.
  std::vector<Entry> over_share;  // one user gave too many
  std::vector<Entry> set_aside;
};

// Takes one label for each message. Limits each user's share of a class, preferring their newest mail.
Selection select_messages(std::vector<Entry> messages);

bool is_enough_to_train(const std::vector<Entry>& messages);

}  // namespace nbmilter
