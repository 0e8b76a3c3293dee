// What `classify` and `explain` both say.
#pragma once

#include <string_view>

#include "config/settings.h"
#include "core/judge/judge.h"
#include "core/text/json.h"

namespace nbmilter {

// "spam", "ham" or "untrained", as `serve` would say.
std::string_view verdict_of(const Judgement& judgement, const Settings& settings);

// "source", "verdict", "score", "probability", "model" and "limits", as one line. It is formatted directly,
// because building a Json for each message would slow `classify` by a twentieth.
std::string json_result_line(std::string_view source, const Judgement& judgement, const Settings& settings);
// The same, to add to.
Json json_result(std::string_view source, const Judgement& judgement, const Settings& settings);

// For --user, which may be empty.
std::vector<std::string> as_recipients(const std::string& user);

// Says on stderr if there is no model, or if it is not of the classifier that the settings name.
Knowledge live_knowledge(const Settings& settings);

}  // namespace nbmilter
