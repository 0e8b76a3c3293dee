// What `train` prints.
#pragma once

#include <span>

#include "core/learning/retraining.h"
#include "daemon/site/importing.h"

namespace nbmilter {

void print_folders(std::span<const FolderCount> folders);
void print_intake(const Intake& intake, bool is_dry_run);
// A refusal goes to stderr, with the reports behind it. Their subjects are shown only on a terminal, since a
// log has more readers than the store, and `forget` cannot reach it.
void print_retraining(const Retraining& retraining, Database& store);

// "0.42% of 2400 messages"
std::string describe_error(const HeldOut& held_out);

}  // namespace nbmilter
