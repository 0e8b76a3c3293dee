// Trains classifiers on one part of labelled mail and measures them on another.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/evaluation/advice.h"
#include "core/evaluation/labelled_mail.h"
#include "core/evaluation/measures.h"

namespace nbmilter {

struct Experiment {
  enum class Division : uint8_t { by_date, folds, as_given };

  Division division = Division::by_date;
  size_t folds = 0;
  std::vector<std::string> classifiers;
  TrainingSettings training;
  double prior = kDefaultPrior;
  double threshold = kDefaultThreshold;
  std::optional<double> max_ham_loss;
  size_t mistakes = 10;  // to list of each kind
};

struct Mistake {
  Outcome outcome;
  std::string from;  // the address
  std::string subject;
};

struct Result {
  std::string classifier;
  std::vector<Outcome> outcomes;
  Confusion confusion;
  std::vector<Confusion> folds;  // empty unless the division is into folds
  std::map<std::string, Confusion> folders;
  std::vector<Confusion> curve;
  std::vector<Mistake> mistakes;  // flagged ham, then missed spam; the worst of each first
  std::optional<Advice> advice;
};

// It must not outlive the mail.
struct Evaluation {
  Experiment experiment;
  const LabelledMail& mail;
  size_t trained_ham = 0;  // in the first split
  size_t trained_spam = 0;
  std::vector<Result> results;  // one for each classifier
  // Of the tested mail (origins.h). The reports then give no measures and no advice.
  bool from_different_places = false;

  const Sample& sample_of(const Outcome& outcome) const { return mail.samples()[outcome.sample]; }
};

// Throws a Failure that says what is missing if there is too little mail.
Evaluation evaluate(const LabelledMail& mail, const Experiment& experiment,
                    const std::function<void(const std::string& activity)>& show_progress);

}  // namespace nbmilter
