// What it means that a verifier saw a message and could not confirm its From.
#pragma once

#include "core/classifiers/classifier.h"
#include "core/mail/author.h"
#include "core/model/sender_habits.h"

namespace nbmilter {

// How much of `evidence`, the classifier's word on the message, is owed to a familiar From. Never negative.
double credit_for_from(const Message& message, const Author& author, const Classifier& classifier,
                       double evidence);

// The log-odds of spam in the failure itself. Never negative.
double evidence_of_forgery(const Message& message, const Author& author, const SenderHabits& habits);

}  // namespace nbmilter
