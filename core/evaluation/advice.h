// Thresholds that keep the loss of wanted mail under a limit.
#pragma once

#include <optional>
#include <span>

#include "core/evaluation/measures.h"

namespace nbmilter {

inline constexpr double kConfidence = 0.95;

struct Recommendation {
  double threshold = 0;
  Confusion confusion;        // on the tested mail
  double ham_loss_bound = 0;  // on future mail like it, with kConfidence
};

struct Advice {
  double max_ham_loss = 0;
  size_t ham_needed = 0;  // to show that loss even if none is flagged
  // Empty with too little ham, or if too much of it has probability 1.
  std::optional<Recommendation> tag;
  // Well above every tested ham. Empty without `tag`, or if no probability is that high.
  std::optional<Recommendation> reject;
};

Advice advise(std::span<const Outcome> outcomes, double max_ham_loss);

// The one-sided Clopper-Pearson bound, with kConfidence, on a rate that gave `seen` in `trials`.
double upper_bound_on_rate(size_t seen, size_t trials);

}  // namespace nbmilter
