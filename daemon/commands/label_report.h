#pragma once

#include <string>
#include <vector>

#include "core/store/entry.h"

namespace nbmilter {

// For each source and class: the count, the times and the newest few messages. Their subjects are shown only
// on a terminal, since a log has more readers than the store, and `forget` cannot reach it.
std::string describe_labels(const std::vector<Entry>& labels, Database& store);

}  // namespace nbmilter
