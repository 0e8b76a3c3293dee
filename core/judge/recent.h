#pragma once

#include "core/judge/corrections.h"
#include "core/judge/correspondents.h"

namespace nbmilter {

// What the store has learned within seconds, beside the model. Immutable.
struct Recent {
  Corrections corrections;
  Correspondents correspondents = {};
};

}  // namespace nbmilter
