// The log-odds of spam are an intercept plus a weight for each use of a word. The most frequent words have
// a weight of their own, and all others share one.
#include <linear.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

#include "core/classifiers/textbook/stemmed_words.h"
#include "core/classifiers/textbook/terms.h"
#include "core/classifiers/textbook/textbook.h"
#include "core/codec/bytes.h"
#include "core/os/parallel.h"

namespace nbmilter {
namespace {

constexpr uint32_t kMaxUsesPerMessage = 10;  // when the vocabulary is chosen
constexpr double kCost = 1;                  // C, the inverse of the L2 penalty
constexpr double kTolerance = 1e-6;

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

using ColumnIndex = std::unordered_map<uint64_t, int>;

ColumnIndex index_of(std::span<const Column> columns) {
  ColumnIndex index;
  for (size_t at = 0; at < columns.size(); ++at) index.emplace(columns[at].hash, static_cast<int>(at));
  return index;
}

// liblinear numbers columns from 1 and ends a row with -1. After the vocabulary come the count of other
// words and a constant, whose weight is the intercept.
std::vector<feature_node> row_of(const std::vector<Term>& terms, const ColumnIndex& index) {
  std::vector<feature_node> row;
  double other_words = 0;
  for (const Term& term : terms) {
    const auto column = index.find(term.hash);
    if (column == index.end()) other_words += term.count;
    if (column != index.end()) row.push_back({column->second + 1, static_cast<double>(term.count)});
  }
  std::ranges::sort(row, {}, &feature_node::index);
  const auto size = static_cast<int>(index.size());
  row.insert(row.end(), {{size + 1, other_words}, {size + 2, 1}, {-1, 0}});
  row.shrink_to_fit();
  return row;
}

// One weight for each column, positive for spam.
std::vector<double> fit(const Corpus& corpus, const TrainingSettings& settings, const ColumnIndex& index) {
  std::vector<std::vector<feature_node>> rows(corpus.size());
  std::vector<feature_node*> starts(corpus.size());
  std::vector<double> labels(corpus.size());
  parallel_for(corpus.size(), [&](size_t at) {
    rows[at] = row_of(distinct_terms(words(read_message(corpus.record(at)), settings)), index);
    starts[at] = rows[at].data();
    labels[at] = corpus.label(at) == Label::spam ? 1 : -1;  // with these two, liblinear's weights are for 1
  });
  const problem examples{static_cast<int>(rows.size()), static_cast<int>(index.size()) + 2, labels.data(),
                         starts.data(), -1};
  parameter method{};
  method.solver_type = L2R_LR;
  method.C = kCost;
  method.eps = kTolerance;

  static std::once_flag silenced;
  std::call_once(silenced, [] { set_print_string_function([](const char*) {}); });
  const std::unique_ptr<model, void (*)(model*)> fitted(::train(&examples, &method),
                                                        [](model* done) { free_and_destroy_model(&done); });
  return {fitted->w, fitted->w + examples.n};
}

Training train(const Corpus& corpus, const TrainingSettings& settings) {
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
    return found == index_.end() ? nullptr : &columns_[static_cast<size_t>(found->second)];
  }

  LogisticSettings steps_;
  double other_weight_ = 0;
  double intercept_ = 0;
  std::span<const Column> columns_;
  ColumnIndex index_;
};

std::unique_ptr<Classifier> load(std::string_view tables) {
  return std::make_unique<LogisticClassifier>(ByteReader(tables));
}

std::string settings_used(const TrainingSettings& settings) {
  std::string text;
  for (const auto step : kSwitches) text += settings.logistic.*step ? '1' : '0';
  return text + ' ' + std::to_string(settings.logistic.vocabulary);
}

}  // namespace

Engine logistic_engine() {
  return {"logistic", 2, train, load, words, settings_used};
}

}  // namespace nbmilter
