#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/classifiers/corpus.h"
#include "core/classifiers/training_settings.h"
#include "core/mail/message.h"

namespace nbmilter {

// A named part of a score, in log-odds of spam.
struct Share {
  std::string_view name;  // lasts for as long as the program
  double log_odds = 0;
};

using Shares = std::vector<Share>;

inline double sum_of(const Shares& shares) {
  double sum = 0;
  for (const Share& share : shares) sum += share.log_odds;
  return sum;
}

// What lies behind the shares.
struct Explanation {
  struct Clue {
    std::string share;  // the name of the share that it is part of
    std::string text;   // from the mail
    double log_odds = 0;
    uint32_t spam_count = 0;  // training messages that had it
    uint32_t ham_count = 0;
  };

  std::vector<Clue> clues;  // in any order
  // The words of the mail that lean most to spam; empty if the classifier does not look for them.
  std::string passage;
  // Whether the shares are those of the passage, and not of the whole text.
  bool passage_decided = false;
};

// log P(message | class), for the classifiers that have it.
struct Likelihoods {
  double ham = 0;
  double spam = 0;
};

// A trained classifier. Immutable, so any number of threads may use one.
class Classifier {
 public:
  virtual ~Classifier() = default;

  // The evidence for spam, before the prior.
  virtual Shares weigh(const Message& message) const = 0;
  // The same for mail whose header says nothing, since one of the site's own users sent it.
  virtual Shares weigh_text(const Message& message) const { return weigh(message); }
  virtual Explanation explain(const Message& message) const = 0;
  virtual std::optional<Likelihoods> likelihoods(const Message& /*message*/) const { return std::nullopt; }
};

// Training mail judged at even odds by tables that had not seen it. Zero messages: not measured.
struct HeldOut {
  uint32_t messages = 0;
  uint32_t mistakes = 0;
};

struct Training {
  std::string tables;
  HeldOut held_out;
};

// One method of classifying, as the `classifier` setting names it.
struct Engine {
  std::string_view name;
  // Raised when the features or the tables' layout change; models of another version are rebuilt.
  uint32_t version;
  // Deterministic. The corpus has both classes.
  Training (*train)(const Corpus& corpus, const TrainingSettings& settings);
  // `tables` is 64-byte aligned and outlives the classifier. Throws Failure if it is malformed.
  std::unique_ptr<Classifier> (*load)(std::string_view tables);
  // The message's words as this engine sees them, repeats included.
  std::vector<std::string> (*words)(const Message& message, const TrainingSettings& settings);
  // The values of the settings that this engine reads; null if it reads none.
  std::string (*settings_used)(const TrainingSettings& settings) = nullptr;
};

// The default comes first.
std::span<const Engine> engines();
std::vector<std::string> engine_names();
// Null for an unknown name.
const Engine* find_engine(std::string_view name);
// All that a model depends on besides its mail.
std::string recipe_of(const TrainingSettings& settings);

}  // namespace nbmilter
