#include "core/classifiers/textbook/terms.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/evaluation/structures.h"
#include "core/evaluation/table.h"
#include "core/failure.h"
#include "core/os/parallel.h"
#include "daemon/commands/command.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

struct TermsOptions {
  std::string label;
  std::string classifier;
  size_t top = 20;
  std::string sort = "occurrence";
  bool structures = false;
  std::string format = "text";

  size_t shown_of(size_t rows) const { return top == 0 ? rows : std::min(top, rows); }

  std::string share(uint64_t part, uint64_t whole) const {
    const double value = static_cast<double>(part) / static_cast<double>(whole);
    return format == "json" || format == "csv" ? fmt::format("{}", value) : fmt::format("{:.6f}", value);
  }
};

CorpusSubset class_of(const Corpus& corpus, Label label) {
  std::vector<size_t> indexes;
  for (size_t index = 0; index < corpus.size(); ++index) {
    if (corpus.label(index) == label) indexes.push_back(index);
  }
  return {corpus, std::move(indexes)};
}

Table terms_table(const Corpus& corpus, Label label, const TrainingSettings& training,
                  const TermsOptions& options) {
  const CorpusSubset mail = class_of(corpus, label);
  TermCounts counts = count_terms(mail, find_engine(training.classifier)->words, training);
  const auto rank = [&options](const CountedTerm& term) -> std::pair<uint64_t, uint64_t> {
    if (options.sort == "term") return {};
    if (options.sort == "occurrence") return {term.messages.total(), term.uses.total()};
    return {term.uses.total(), term.messages.total()};
  };
  std::ranges::sort(counts.terms, [&rank](const CountedTerm& a, const CountedTerm& b) {
    return rank(a) != rank(b) ? rank(a) > rank(b) : a.text < b.text;
  });
  counts.terms.resize(options.shown_of(counts.terms.size()));

  Table table{{{"term", false}, {"frequency"}, {"density"}, {"occurrence"}}, {}};
  for (const CountedTerm& term : counts.terms) {
    table.rows.push_back({term.text, std::to_string(term.uses.total()),
                          options.share(term.uses.total(), counts.uses),
                          options.share(term.messages.total(), mail.size())});
  }
  return table;
}

Table structures_table(const Corpus& corpus, const TermsOptions& options) {
  Table table{{{"class", false}, {"count"}, {"share"}, {"structure", false}}, {}};
  for (const Label label : {Label::ham, Label::spam}) {
    if (!options.label.empty() && options.label != name_of(label)) continue;
    const CorpusSubset mail = class_of(corpus, label);
    std::vector<std::string> structures(mail.size());
    parallel_for(mail.size(),
                 [&](size_t at) { structures[at] = mime_structure(read_message(mail.record(at))); });
    std::map<std::string_view, size_t> counts;
    for (const std::string& structure : structures) ++counts[structure];

    std::vector<std::pair<std::string_view, size_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& row) { return row.second; });
    ranked.resize(options.shown_of(ranked.size()));
    for (const auto& [structure, count] : ranked) {
      table.rows.push_back({std::string(name_of(label)), std::to_string(count),
                            options.share(count, mail.size()), std::string(structure)});
    }
  }
  return table;
}

int list_terms(const TermsOptions& options, Settings settings) {
  if (!options.classifier.empty()) settings.training.classifier = options.classifier;
  const std::unique_ptr<Corpus> corpus = open_stored_corpus(settings);
  const Label label = options.label == name_of(Label::ham) ? Label::ham : Label::spam;
  const bool is_of_both = options.structures && options.label.empty();
  if ((is_of_both ? corpus->size() : corpus->count(label)) == 0) {
    throw Failure(EX_DATAERR, fmt::format("the store has no {}; add some with `nbmilter train`",
                                          is_of_both ? "mail" : name_of(label)));
  }
  const Table table = options.structures ? structures_table(*corpus, options)
                                         : terms_table(*corpus, label, settings.training, options);
  fmt::print("{}", options.format == "json"  ? table.json()
                   : options.format == "csv" ? table.csv()
                                             : table.text());
  return EX_OK;
}

}  // namespace

Action terms_command(Arguments& arguments) {
  auto options = std::make_shared<TermsOptions>();
  arguments.choice("--class", options->label, {"spam", "ham"}, "Default spam; with --structures, both");
  arguments.choice("--classifier", options->classifier, engine_names(),
                   "Whose words (default: the configured one)");
  arguments.number("--top", options->top, 0, 1'000'000'000, "How many rows, 0 for all (default 20)");
  arguments.choice("--sort", options->sort, {"occurrence", "frequency", "density", "term"},
                   "Default occurrence");
  arguments.flag("--structures", options->structures, "Count MIME structures, not words");
  arguments.choice("--format", options->format, {"text", "table", "csv", "json"},
                   "Default text, which is a table");
  arguments.examples(
      "It counts the store's mail. A term's frequency is its count, its density is its share of all counts, "
      "and\n"
      "its occurrence is the share of the class's messages that hold it.\n\n"
      "  nbmilter terms --class ham --sort frequency --top 100 --format csv");
  return [options](const Invocation& invocation) { return list_terms(*options, invocation.settings()); };
}

}  // namespace nbmilter
