// A jury also contradicts honest mail of a kind that it has never seen, such as one user's language. To set
// that aside would send the user's whole inbox to Junk.
#pragma once

#include <vector>

#include "core/store/entry.h"

namespace nbmilter {

// Where much of one user's folders is doubted as ham, tries learning it. If it can be learned without taking
// the others' spam for ham, it is a kind of its own and is doubted no more. `labels` are in order of their
// ids.
void hear_appeals(Database& store, std::vector<Entry>& labels);

}  // namespace nbmilter
