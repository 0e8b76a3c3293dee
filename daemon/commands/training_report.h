// What `train` prints.
#pragma once

#include "core/learning/retraining.h"

namespace nbmilter {

// A refusal goes to stderr, with the reports behind it. Their subjects are shown only on a terminal, since a
// log has more readers than the store, and `forget` cannot reach it.
void print_retraining(const Retraining& retraining, Database& store);

// "0.42% of 2400 messages"
std::string describe_error(const HeldOut& held_out);

}  // namespace nbmilter
