// For a library that few commands need, and that would slow the start of all with the many that it needs
// itself.
#pragma once

namespace nbmilter {

// Loads the library if need be. Throws Failure if it is not installed.
void* find_in_library(const char* file, const char* function);

}  // namespace nbmilter

// A function from the library's header, to be called as usual.
#define FROM_LIBRARY(file, name)                                                       \
  [] {                                                                                 \
    static auto* const function =                                                      \
        reinterpret_cast<decltype(&(name))>(::nbmilter::find_in_library(file, #name)); \
    return function;                                                                   \
  }()
