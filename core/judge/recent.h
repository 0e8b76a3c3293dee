#pragma once

#include "core/judge/corrections.h"

namespace nbmilter {

// What the store has learned within seconds, beside the model. Immutable.
struct Recent {
  Corrections corrections;
};

}  // namespace nbmilter
