#include "core/evaluation/splits.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace nbmilter {

Split split_by_date(std::span<const Sample> samples) {
  struct Stratum {
    size_t size = 0;
    size_t trained = 0;
  };
  std::map<std::pair<Label, bool>, Stratum> strata;
  const auto stratum_of = [&strata](const Sample& sample) -> Stratum& {
    return strata[{sample.label, sample.date.has_value()}];
  };
  for (const Sample& sample : samples) ++stratum_of(sample).size;

  Split split;
  std::unordered_map<uint64_t, bool> content_trains;
  for (size_t at = 0; at < samples.size(); ++at) {
    Stratum& stratum = stratum_of(samples[at]);
    const bool has_room = 100 * stratum.trained < kOlderPercent * stratum.size;
    const bool trains = content_trains.try_emplace(samples[at].content, has_room).first->second;
    (trains ? split.train : split.test).push_back(at);
    stratum.trained += trains ? 1 : 0;
  }
  return split;
}

std::vector<Split> split_into_folds(std::span<const Sample> samples, size_t folds) {
  // The order of the hashes is the shuffle.
  std::map<uint64_t, std::vector<size_t>> copies;
  for (size_t at = 0; at < samples.size(); ++at) copies[samples[at].content].push_back(at);

  std::map<Label, std::vector<size_t>> sizes = {{Label::ham, std::vector<size_t>(folds)},
                                                {Label::spam, std::vector<size_t>(folds)}};
  std::vector<size_t> fold_of(samples.size());
  for (const auto& [content, positions] : copies) {
    const std::vector<size_t>& of_class = sizes[samples[positions.front()].label];
    const auto smallest = static_cast<size_t>(std::ranges::min_element(of_class) - of_class.begin());
    for (const size_t at : positions) {
      fold_of[at] = smallest;
      ++sizes[samples[at].label][smallest];
    }
  }

  std::vector<Split> splits(folds);
  for (size_t fold = 0; fold < folds; ++fold) {
    for (size_t at = 0; at < samples.size(); ++at) {
      (fold_of[at] == fold ? splits[fold].test : splits[fold].train).push_back(at);
    }
  }
  return splits;
}

Split split_as_given(std::span<const Sample> samples) {
  Split split;
  for (size_t at = 0; at < samples.size(); ++at)
    (samples[at].is_for_testing ? split.test : split.train).push_back(at);
  return split;
}

}  // namespace nbmilter
