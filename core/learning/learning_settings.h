#pragma once

#include <cstddef>

namespace nbmilter {

// How the store is kept.
struct LearningSettings {
  size_t retain_days = 730;
  size_t retain_messages = 100000;
  size_t keep_models = 5;
};

}  // namespace nbmilter
