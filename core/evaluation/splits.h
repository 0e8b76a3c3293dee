// Ways to divide labelled mail so that no message is judged by a model that learned it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/mail/label.h"

namespace nbmilter {

// What is known of one labelled message besides its text.
struct Sample {
  std::string source;
  std::string folder;
  Label label = Label::ham;
  bool is_for_testing = false;  // as the user said
  std::optional<int64_t> date;
  std::string id;
  uint64_t content = 0;  // a hash of the text, equal in copies that were sent separately
};

// Positions among the samples, ascending.
struct Split {
  std::vector<size_t> train;
  std::vector<size_t> test;
};

inline constexpr size_t kOlderPercent = 70;

// `samples` are in date order. In these two, samples with equal content land on one side.

// Trains on the older kOlderPercent of each class, so the classes need not cover the same period.
// Undated mail is divided in the same proportion.
Split split_by_date(std::span<const Sample> samples);
// Tests every sample once. Each fold gets an equal share of each class.
std::vector<Split> split_into_folds(std::span<const Sample> samples, size_t folds);

// Follows is_for_testing alone.
Split split_as_given(std::span<const Sample> samples);

}  // namespace nbmilter
