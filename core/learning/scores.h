#pragma once

#include <vector>

#include "core/judge/judge.h"
#include "core/os/parallel.h"

namespace nbmilter {

// In log-odds, on all cores. The knowledge has a model.
inline std::vector<double> scores_of(const Knowledge& knowledge, const Corpus& corpus) {
  std::vector<double> scores(corpus.size());
  parallel_for(corpus.size(), [&](size_t index) {
    scores[index] = judge(read_message(corpus.record(index)), knowledge).score.value().log_odds;
  });
  return scores;
}

}  // namespace nbmilter
