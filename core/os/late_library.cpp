#include "core/os/late_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "core/failure.h"

namespace nbmilter {

void* find_in_library(const char* file, const char* function) {
  void* library = dlopen(file, RTLD_LAZY);
  void* found = library != nullptr ? dlsym(library, function) : nullptr;
  if (found == nullptr)
    throw Failure(EX_UNAVAILABLE,
                  fmt::format("cannot load {} from {}; install that library", function, file));
  return found;
}

}  // namespace nbmilter
