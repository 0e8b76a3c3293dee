// Keeps a model that would flag clearly more ham, or has gone blind to spam, from going live
// (docs/training.md).
#pragma once

#include <optional>
#include <vector>

#include "core/judge/judge.h"
#include "core/store/generations.h"

namespace nbmilter {

// How the verdicts on some messages of one class differ between two models.
struct Shift {
  size_t messages = 0;
  size_t newly_flagged = 0;
  size_t newly_passed = 0;

  // By more than `share` of the messages, and by more than chance would explain.
  bool flags_clearly_more(double share) const;
};

// Of `tested` trusted messages with this label, `worse` more get the wrong verdict.
struct Harm {
  Label label = Label::ham;
  size_t tested = 0;
  size_t worse = 0;
};

struct GuardFindings {
  // Trusted mail at the site's threshold. No messages if there is no model to compare with.
  Shift ham;
  Shift spam;
  std::optional<Harm> objection;
  // With an objection: the new labels that the current model disputes or, if it disputes none, all of them.
  std::vector<Entry> suspects;
};

struct Proposal {
  const StoreCorpus& corpus;
  const TrainingSettings& settings;
  Knowledge proposed;      // made of those two
  Knowledge current;       // has no classifier if the model cannot be loaded
  const Members& trusted;  // what the current model was made of
  bool same_settings;
  double threshold;  // at which the site tags mail
};

GuardFindings guard(const Proposal& proposal);

}  // namespace nbmilter
