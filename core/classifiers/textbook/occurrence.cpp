// P(message | class) is the product, over the message's distinct terms, of the share of the class's messages
// that hold the term. It is summed as logarithms, since a few dozen such shares multiply to 0.
#include <fmt/format.h>

#include <cmath>
#include <unordered_set>

#include "core/classifiers/textbook/term_table.h"
#include "core/classifiers/textbook/textbook.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMinLetters = 3;

// The Snowball project's English list, less the short words and contractions, which no term can equal.
constexpr std::string_view kStopWords =
    "about above after again against all and any are because been before being below between both but "
    "cannot could did does doing down during each few for from further had has have having her here hers "
    "herself him himself his how into its itself more most myself nor not off once only other ought our "
    "ours ourselves out over own same she should some such than that the their theirs them themselves "
    "then there these they this those through too under until very was were what when where which while "
    "who whom why with would you your yours yourself yourselves ";

bool is_stop_word(std::string_view word) {
  static const auto stop_words = [] {
    std::unordered_set<std::string_view> words;
    for (std::string_view rest = kStopWords; !rest.empty();) words.insert(take_until(rest, ' '));
    return words;
  }();
  return stop_words.contains(word);
}

bool is_punctuation_or_digit(char c) {
  return c > ' ' && c <= '~' && !is_letter(c);
}

std::vector<std::string> body_words(const Message& message, const TrainingSettings& /*settings*/) {
  std::vector<std::string> words;
  std::string word;
  const auto end_word = [&] {
    if (word.size() >= kMinLetters && !is_stop_word(word)) words.push_back(word);
    word.clear();
  };
  for (const char c : message.raw_body) {
    if (is_space(c)) {
      end_word();
    } else if (!is_punctuation_or_digit(c)) {
      word += to_lower(c);
    }
  }
  end_word();
  return words;
}

Training train_occurrence(const Corpus& corpus, const TrainingSettings& settings) {
  ByteWriter writer;
  writer.put(class_sizes(corpus));
  writer.put(settings.occurrence_unseen);
  TermTable::write(count_terms(corpus, body_words, settings).terms, writer);
  return {writer.take(), {}};
}

class OccurrenceClassifier : public Classifier {
 public:
  explicit OccurrenceClassifier(ByteReader reader)
      : sizes_(reader.get<ClassCounts>()), log_unseen_(std::log(reader.get<double>())), vocabulary_(reader) {}

  std::optional<Likelihoods> likelihoods(const Message& message) const override {
    Likelihoods sum;
    for (const Term& term : distinct_terms(body_words(message, {}))) {
      const ClassCounts seen = vocabulary_.messages_with(term);
      sum.ham += log_occurrence(seen, Label::ham);
      sum.spam += log_occurrence(seen, Label::spam);
    }
    return sum;
  }

  Shares weigh(const Message& message) const override {
    const Likelihoods sum = *likelihoods(message);
    return {{"body", sum.spam - sum.ham}};
  }

  Explanation explain(const Message& message) const override {
    return vocabulary_.explain("body", distinct_terms(body_words(message, {})), [&](const Term& term) {
      const ClassCounts seen = vocabulary_.messages_with(term);
      return log_occurrence(seen, Label::spam) - log_occurrence(seen, Label::ham);
    });
  }

 private:
  double log_occurrence(ClassCounts seen, Label label) const {
    return seen[label] == 0 ? log_unseen_ : std::log(static_cast<double>(seen[label]) / sizes_[label]);
  }

  ClassCounts sizes_;
  double log_unseen_;
  TermTable vocabulary_;
};

std::unique_ptr<Classifier> load_occurrence(std::string_view tables) {
  return std::make_unique<OccurrenceClassifier>(ByteReader(tables));
}

std::string occurrence_settings(const TrainingSettings& settings) {
  return fmt::format("{}", settings.occurrence_unseen);
}

}  // namespace

Engine occurrence_engine() {
  return {"occurrence", 1, train_occurrence, load_occurrence, body_words, occurrence_settings};
}

}  // namespace nbmilter
