#pragma once

#include "core/learning/learning_settings.h"
#include "core/learning/selection.h"
#include "core/store/generations.h"

namespace nbmilter {

// The model that is about to be replaced.
struct LastModel {
  Members members;
  Timestamp built_at = 0;
};

// Takes out of `selection`, and returns, the messages that are to leave the store (docs/training.md). Pure.
std::vector<Entry> take_expired(Selection& selection, const LastModel& last, const LearningSettings& settings,
                                Timestamp now);

}  // namespace nbmilter
