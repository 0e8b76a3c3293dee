#include "core/os/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "core/os/platform.h"

namespace nbmilter {

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto take_work = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (size_t started = 1; started < std::min(count, usable_cores()); ++started) {
    others.push_back(std::async(std::launch::async, take_work));
  }
  take_work();
  for (auto& other : others) other.get();
}

}  // namespace nbmilter
