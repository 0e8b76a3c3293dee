// Finds a message's pitch, however much filler stands around it (docs/scoring.md).
#pragma once

#include <cstdint>
#include <functional>

#include "core/features/body_text.h"
#include "core/features/features.h"

namespace nbmilter {

// How far a word leans to spam: its log-ratio of spam to ham, in steps.
using Leaning = int8_t;
inline constexpr int kLeaningSteps = 32;  // to a log-ratio of 1

// The runs of words that lean most to spam, from all the text of all parts. Takes about linear time.
// It is readable too if the sample is.
Passage worst_passage(const SampledMessage& sampled, const std::function<Leaning(Feature)>& leaning_of);

}  // namespace nbmilter
