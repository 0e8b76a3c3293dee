// What an import prints.
#pragma once

#include <span>

#include "daemon/site/importer.h"

namespace nbmilter {

enum class Detail : uint8_t { users_with_news, users, folders };

Tally total_of(const UserTally& user);

// A table in which each row adds up to its first number.
void print_users(std::span<const UserTally> users, Detail detail);
void print_intake(const Intake& intake, bool is_dry_run, const Copies& copies = {});

}  // namespace nbmilter
