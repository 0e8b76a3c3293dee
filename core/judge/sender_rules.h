#pragma once

#include "core/judge/judge.h"

namespace nbmilter {

// Adds the shares that are about who sent the message. `judgement` has those of the prior and the classifier,
// or none while there is no model.
void apply_sender_rules(const Message& message, std::span<const std::string> recipients,
                        const Knowledge& knowledge, Judgement& judgement);

}  // namespace nbmilter
