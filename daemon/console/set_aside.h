// How `train`, `status` and `doctor` speak of labels that are set aside.
#pragma once

#include <string>

#include "core/store/health.h"

namespace nbmilter {

// "300 labels from eve (300 as ham, 0 as spam)"
std::string describe_set_aside(const SetAside& source);

// Each touches just those labels.
std::string command_to_accept(const SetAside& source);
std::string command_to_drop(const SetAside& source);

// All three for the users with the most, on lines that start with "Set aside" or are indented under it.
std::string set_aside_lines(const Health& health);

}  // namespace nbmilter
