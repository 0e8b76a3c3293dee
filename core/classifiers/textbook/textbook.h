// The three worked examples of docs/textbook.md.
#pragma once

#include "core/classifiers/classifier.h"

namespace nbmilter {

// Naive Bayes on the share of messages that hold each term (Conway and White).
Engine occurrence_engine();
// Bernoulli naive Bayes on the Subject.
Engine subject_engine();
// Logistic regression on stemmed word counts (Géron).
Engine logistic_engine();

}  // namespace nbmilter
