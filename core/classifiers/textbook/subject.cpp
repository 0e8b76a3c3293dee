// P(message | class) is the product, over the vocabulary, of P(word | class) for each word in the Subject and
// 1 - P(word | class) for each word that is not.
#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/classifiers/textbook/term_table.h"
#include "core/classifiers/textbook/textbook.h"
#include "core/mail/header_text.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

std::vector<std::string> subject_words(const Message& message, const TrainingSettings& /*settings*/) {
  std::vector<std::string> words;
  bool in_word = false;
  for (const char c : decode_header_text(message.field("Subject"))) {
    const bool was_in_word = std::exchange(in_word, is_letter(c) || c == '\'');
    if (in_word && !was_in_word) words.emplace_back();
    if (in_word) words.back() += to_lower(c);
  }
  return words;
}

struct Parameters {
  ClassCounts sizes;
  double smoothing = 0;
  Likelihoods all_absent;  // of a Subject with no word of the vocabulary

  double log_present(ClassCounts with_word, Label label) const { return log_share(with_word[label], label); }
  double log_absent(ClassCounts with_word, Label label) const {
    return log_share(sizes[label] - with_word[label], label);
  }
  double log_share(uint32_t messages, Label label) const {
    return std::log((messages + smoothing) / (sizes[label] + 2 * smoothing));
  }
};

Training train_subject(const Corpus& corpus, const TrainingSettings& settings) {
  const std::vector<CountedTerm> vocabulary = count_terms(corpus, subject_words, settings).terms;
  Parameters parameters{class_sizes(corpus), settings.subject_smoothing, {}};
  for (const CountedTerm& word : vocabulary) {
    parameters.all_absent.ham += parameters.log_absent(word.messages, Label::ham);
    parameters.all_absent.spam += parameters.log_absent(word.messages, Label::spam);
  }
  ByteWriter writer;
  writer.put(parameters);
  TermTable::write(vocabulary, writer);
  return {writer.take(), {}};
}

class SubjectClassifier : public Classifier {
 public:
  explicit SubjectClassifier(ByteReader reader)
      : parameters_(reader.get<Parameters>()), vocabulary_(reader) {}

  std::optional<Likelihoods> likelihoods(const Message& message) const override {
    Likelihoods sum = parameters_.all_absent;
    for (const Term& word : distinct_terms(subject_words(message, {}))) {
      sum.ham += gain(word, Label::ham);
      sum.spam += gain(word, Label::spam);
    }
    return sum;
  }

  Shares weigh(const Message& message) const override {
    const Likelihoods sum = *likelihoods(message);
    const double baseline = parameters_.all_absent.spam - parameters_.all_absent.ham;
    return {{"subject", sum.spam - sum.ham - baseline}, {"baseline", baseline}};
  }

  Explanation explain(const Message& message) const override {
    return vocabulary_.explain("subject", distinct_terms(subject_words(message, {})), [&](const Term& word) {
      return gain(word, Label::spam) - gain(word, Label::ham);
    });
  }

 private:
  // What turning a word from absent to present does to the log-likelihood.
  double gain(const Term& word, Label label) const {
    const ClassCounts seen = vocabulary_.messages_with(word);
    return seen.total() == 0 ? 0 : parameters_.log_present(seen, label) - parameters_.log_absent(seen, label);
  }

  Parameters parameters_;
  TermTable vocabulary_;
};

std::unique_ptr<Classifier> load_subject(std::string_view tables) {
  return std::make_unique<SubjectClassifier>(ByteReader(tables));
}

std::string subject_settings(const TrainingSettings& settings) {
  return fmt::format("{}", settings.subject_smoothing);
}

}  // namespace

Engine subject_engine() {
  return {"subject", 2, train_subject, load_subject, subject_words, subject_settings};
}

}  // namespace nbmilter
