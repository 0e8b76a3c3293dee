// How `explain` and `status` speak of corrections.
#pragma once

#include <string>

#include "config/settings.h"
#include "core/judge/judge.h"
#include "core/store/store.h"
#include "core/text/json.h"

namespace nbmilter {

// Null if no correction bore on it. It names the report too, unless the store is out of reach.
Json cause_of_correction(const Judgement& judgement, const Settings& settings);
// A line, or nothing for null.
std::string cause_as_text(const Json& cause);

// One line or object for each of that user's, the newest first.
void print_corrections(Database& store, const std::string& user, const Aliases& aliases, bool as_json);

}  // namespace nbmilter
