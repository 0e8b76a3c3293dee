// What an import prints.
#pragma once

#include <span>

#include "daemon/site/importing.h"

namespace nbmilter {

void print_folders(std::span<const FolderCount> folders);
void print_intake(const Intake& intake, bool is_dry_run);

}  // namespace nbmilter
