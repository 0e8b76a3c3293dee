#pragma once

#include <cstddef>
#include <functional>

namespace nbmilter {

// Calls work(0) to work(count - 1) on all usable cores. The first exception stops the rest and is rethrown.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

}  // namespace nbmilter
