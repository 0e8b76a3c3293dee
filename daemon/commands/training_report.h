// What `train` prints.
#pragma once

#include "core/learning/retraining.h"

namespace nbmilter {

void print_retraining(const Retraining& retraining, Database& store);

// "0.42% of 2400 messages"
std::string describe_error(const HeldOut& held_out);

}  // namespace nbmilter
