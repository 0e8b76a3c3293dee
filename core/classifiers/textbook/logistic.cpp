// The log-odds of spam are an intercept plus a weight for each use of a word. The most frequent words have
// a weight of their own, and all others share one.
#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/classifiers/textbook/regression.h"
#include "core/classifiers/textbook/stemmed_words.h"
#include "core/classifiers/textbook/stemmer.h"
#include "core/classifiers/textbook/terms.h"
#include "core/classifiers/textbook/textbook.h"
#include "core/codec/bytes.h"
#include "core/os/parallel.h"

namespace nbmilter {
namespace {

constexpr uint32_t kMaxUsesPerMessage = 10;  // when the vocabulary is chosen

constexpr std::array kSwitches = {&LogisticSettings::strip_headers,      &LogisticSettings::lower_case,
                                  &LogisticSettings::replace_urls,       &LogisticSettings::replace_numbers,
                                  &LogisticSettings::remove_punctuation, &LogisticSettings::stem};

struct Column {
  uint64_t hash = 0;
  ClassCounts messages;
  double weight = 0;
};

std::vector<std::string> words(const Message& message, const TrainingSettings& settings) {
  return stemmed_words(message, settings.logistic);
}

std::vector<Column> choose_vocabulary(const Corpus& corpus, const TrainingSettings& settings) {
  std::vector<CountedTerm> terms = count_terms(corpus, words, settings, kMaxUsesPerMessage).terms;
  std::ranges::stable_sort(terms, std::greater(), [](const CountedTerm& term) { return term.uses.total(); });
  terms.resize(std::min(terms.size(), settings.logistic.vocabulary));
  std::vector<Column> columns;
  columns.reserve(terms.size());
  for (const CountedTerm& term : terms) columns.push_back({term.hash, term.messages, 0});
  return columns;
}

using ColumnIndex = std::unordered_map<uint64_t, size_t>;

ColumnIndex index_of(std::span<const Column> columns) {
  ColumnIndex index;
  for (size_t at = 0; at < columns.size(); ++at) index.emplace(columns[at].hash, at);
  return index;
}

// After the vocabulary come the count of other words and a constant, whose weight is the intercept.
std::vector<Observation::Cell> cells_of(const std::vector<Term>& terms, const ColumnIndex& index) {
  std::vector<Observation::Cell> cells;
  double other_words = 0;
  for (const Term& term : terms) {
    const auto column = index.find(term.hash);
    if (column == index.end()) other_words += term.count;
    if (column != index.end()) cells.push_back({column->second, static_cast<double>(term.count)});
  }
  cells.insert(cells.end(), {{index.size(), other_words}, {index.size() + 1, 1}});
  cells.shrink_to_fit();
  return cells;
}

// One weight for each column, positive for spam.
std::vector<double> fit(const Corpus& corpus, const TrainingSettings& settings, const ColumnIndex& index) {
  std::vector<Observation> observations(corpus.size());
  parallel_for(corpus.size(), [&](size_t at) {
    observations[at] = {cells_of(distinct_terms(words(read_message(corpus.record(at)), settings)), index),
                        corpus.label(at) == Label::spam ? 1.0 : -1.0};
  });
  return fit_logistic(observations, index.size() + 2);
}

Training train_logistic(const Corpus& corpus, const TrainingSettings& settings) {
  std::vector<Column> columns = choose_vocabulary(corpus, settings);
  const std::vector<double> weights = fit(corpus, settings, index_of(columns));
  for (size_t at = 0; at < columns.size(); ++at) columns[at].weight = weights[at];

  ByteWriter writer;
  for (const auto step : kSwitches) writer.put<uint8_t>(settings.logistic.*step ? 1 : 0);
  writer.put(weights[columns.size()]);
  writer.put(weights[columns.size() + 1]);
  writer.put_array<Column>(columns);
  return {writer.take(), {}};
}

class LogisticClassifier : public Classifier {
 public:
  explicit LogisticClassifier(ByteReader reader) {
    for (const auto step : kSwitches) steps_.*step = reader.get<uint8_t>() != 0;
    other_weight_ = reader.get<double>();
    intercept_ = reader.get<double>();
    columns_ = reader.get_array<Column>();
    index_ = index_of(columns_);
    // A build that cannot stem must refuse the model, and not each message.
    if (std::vector<std::string> none; steps_.stem) stem_each(none);
  }

  Shares weigh(const Message& message) const override {
    double known = 0;
    double others = 0;
    for (const Term& term : distinct_terms(stemmed_words(message, steps_))) {
      if (const Column* column = column_of(term)) {
        known += term.count * column->weight;
      } else {
        others += term.count * other_weight_;
      }
    }
    return {{"vocabulary", known}, {"other words", others}, {"intercept", intercept_}};
  }

  Explanation explain(const Message& message) const override {
    Explanation explanation;
    for (const Term& term : distinct_terms(stemmed_words(message, steps_))) {
      if (const Column* column = column_of(term)) {
        explanation.clues.push_back({"vocabulary", term.text, term.count * column->weight,
                                     column->messages.spam, column->messages.ham});
      }
    }
    return explanation;
  }

 private:
  const Column* column_of(const Term& term) const {
    const auto found = index_.find(term.hash);
    return found == index_.end() ? nullptr : &columns_[found->second];
  }

  LogisticSettings steps_;
  double other_weight_ = 0;
  double intercept_ = 0;
  std::span<const Column> columns_;
  ColumnIndex index_;
};

std::unique_ptr<Classifier> load_logistic(std::string_view tables) {
  return std::make_unique<LogisticClassifier>(ByteReader(tables));
}

std::string logistic_settings(const TrainingSettings& settings) {
  std::string text;
  for (const auto step : kSwitches) text += settings.logistic.*step ? '1' : '0';
  return text + ' ' + std::to_string(settings.logistic.vocabulary);
}

}  // namespace

Engine logistic_engine() {
  return {"logistic", 2, train_logistic, load_logistic, words, logistic_settings};
}

}  // namespace nbmilter
