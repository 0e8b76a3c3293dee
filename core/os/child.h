#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace nbmilter {

// Runs a program to its end, with no signal blocked and only the three standard descriptors. `words` starts
// with the name that it goes by. Throws Failure if it cannot start.
void run_child(const std::filesystem::path& program, const std::vector<std::string>& words);

}  // namespace nbmilter
