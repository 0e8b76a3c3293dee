// One user's word moves everybody's model only as far as the others' mail bears it out (docs/training.md).
#pragma once

#include <vector>

#include "core/store/entry.h"

namespace nbmilter {

// Decides anew which of the users' labels are Review::doubted. Their order is kept; it must be by id.
// The result depends on the labels and their mail alone, so it makes no difference how slowly they came.
std::vector<Entry> vet_labels(Database& store, std::vector<Entry> labels);

}  // namespace nbmilter
