#pragma once

#include <cstddef>
#include <string>

namespace nbmilter {

struct LogisticSettings {
  bool strip_headers = true;
  bool lower_case = true;
  bool replace_urls = true;
  bool replace_numbers = true;
  bool remove_punctuation = true;
  bool stem = true;
  size_t vocabulary = 1000;
};

// All that a model depends on besides its mail.
struct TrainingSettings {
  std::string classifier = "fused";
  double occurrence_unseen = 1e-6;
  double subject_smoothing = 0.5;
  LogisticSettings logistic;
};

}  // namespace nbmilter
