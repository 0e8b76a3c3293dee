#pragma once

#include <string>
#include <vector>

#include "core/classifiers/training_settings.h"
#include "core/mail/message.h"

namespace nbmilter {

// The words of the message's first plain text, or else of its HTML, after the steps that are switched on.
std::vector<std::string> stemmed_words(const Message& message, const LogisticSettings& steps);

}  // namespace nbmilter
