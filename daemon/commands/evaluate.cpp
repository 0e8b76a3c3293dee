#include <fmt/format.h>

#include "config/number.h"
#include "core/evaluation/reports.h"
#include "core/failure.h"
#include "core/mail/unwrapping.h"
#include "core/os/files.h"
#include "core/os/parallel.h"
#include "core/store/days.h"
#include "core/text/ascii.h"
#include "daemon/commands/command.h"
#include "daemon/commands/mail_arguments.h"
#include "daemon/commands/report_file.h"
#include "daemon/console/output.h"
#include "daemon/site/privileges.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

constexpr const char* kAll = "all";

struct EvaluateOptions {
  MailArguments mail;
  MailArguments test_mail;
  size_t folds = 0;
  std::string classifier;
  std::string prior;
  std::string threshold;
  std::string max_ham_loss;
  size_t mistakes = Experiment().mistakes;
  std::string format = "text";
  std::string report;
};

// A number strictly between 0 and `whole`, as a share of that.
std::optional<double> share_in(std::string_view text, double whole) {
  const double number = parse_number<double>(text).value_or(0);
  return number > 0 && number < whole ? std::optional(number / whole) : std::nullopt;
}

double probability_option(std::string_view name, const std::string& text, double configured) {
  if (text.empty()) return configured;
  if (const auto probability = share_in(text, 1)) return *probability;
  throw Failure(EX_USAGE, fmt::format(R"({} "{}" is not a number between 0 and 1, such as 0.5)", name, text));
}

// The sign is required: a bare 0.1 could be a tenth or a thousandth.
std::optional<double> ham_loss_option(std::string_view text) {
  constexpr double kLeast = 1e-9;
  if (text.empty()) return std::nullopt;
  const auto share =
      text.ends_with('%') ? share_in(trim(text.substr(0, text.size() - 1)), 100) : std::nullopt;
  if (share >= kLeast) return share;
  throw Failure(
      EX_USAGE,
      fmt::format(R"(--max-ham-loss "{}" is not a percentage between 0% and 100%, such as 0.1%)", text));
}

Experiment experiment_from(const EvaluateOptions& options, const Settings& settings) {
  if (options.folds > 0 && !options.test_mail.empty()) {
    throw Failure(EX_USAGE, "--folds picks its own test mail; leave out either it or the --test options");
  }
  Experiment experiment;
  if (options.folds > 0) experiment.division = Experiment::Division::folds;
  if (!options.test_mail.empty()) experiment.division = Experiment::Division::as_given;
  experiment.folds = options.folds;
  const std::string& wanted = options.classifier.empty() ? settings.training.classifier : options.classifier;
  for (const Engine& engine : engines()) {
    if (wanted == kAll || wanted == engine.name) experiment.classifiers.emplace_back(engine.name);
  }
  experiment.training = settings.training;
  experiment.prior = probability_option("--prior", options.prior, settings.prior);
  experiment.threshold = probability_option("--threshold", options.threshold, settings.threshold);
  experiment.max_ham_loss = ham_loss_option(options.max_ham_loss);
  experiment.mistakes = options.mistakes;
  return experiment;
}

// The store keeps no paths, so its messages go by their ids.
std::vector<LabelledMail::Item> stored_items(const Settings& settings) {
  const std::unique_ptr<Corpus> corpus = open_stored_corpus(settings);
  std::vector<LabelledMail::Item> items(corpus->size());
  parallel_for(items.size(), [&](size_t at) {
    Record record = corpus->record(at);
    items[at] =
        LabelledMail::Item::of({0, record.id(), "store", corpus->label(at), std::move(record)}, false);
  });
  return items;
}

ReadSummary add_named_items(const EvaluateOptions& options, const Settings& settings,
                            std::vector<LabelledMail::Item>& items) {
  std::vector<MailInput> inputs = options.mail.inputs(std::nullopt, settings.folders);
  const size_t first_for_testing = inputs.size();
  for (MailInput& input : options.test_mail.inputs(std::nullopt, settings.folders)) {
    inputs.push_back(std::move(input));
  }
  const SiteMarks marks = settings.site_marks();
  Progress progress;
  return read_mail_as_caller(inputs, marks, [&](Mail mail) {
    mail.record = unwrapped(std::move(mail.record), marks);
    const bool is_for_testing = mail.input >= first_for_testing;
    return [&, item = LabelledMail::Item::of(std::move(mail), is_for_testing)]() mutable {
      items.push_back(std::move(item));
      progress.count("reading mail", items.size());
    };
  });
}

int run_evaluation(const EvaluateOptions& options, const Settings& settings) {
  const Experiment experiment = experiment_from(options, settings);
  std::vector<LabelledMail::Item> items;
  if (options.mail.empty()) items = stored_items(settings);
  const int status = report_skipped(add_named_items(options, settings, items));
  const LabelledMail mail(std::move(items));

  Progress progress;
  const Evaluation evaluation =
      evaluate(mail, experiment, [&](const std::string& activity) { progress.show(activity); });
  progress.clear();
  fmt::print("{}", options.format == "json" ? json_report(evaluation) : text_report(evaluation));
  if (!options.report.empty())
    write_report(options.report, html_report(evaluation, format_day(local_day(current_time()))));
  return status;
}

}  // namespace

Action evaluate_command(Arguments& arguments) {
  auto options = std::make_shared<EvaluateOptions>();
  std::vector<std::string> classifiers = engine_names();
  classifiers.emplace_back(kAll);
  options->mail.declare_labelled(arguments);
  options->test_mail.declare_labelled(arguments, "test");
  arguments.number("--folds", options->folds, 2, 100,
                   "Cross-validate in N folds, testing every message once");
  arguments.choice("--classifier", options->classifier, classifiers, "In place of the configured one");
  arguments.text("--prior", "P", options->prior, "In place of the configured one");
  arguments.text("--threshold", "P", options->threshold, "In place of the configured one");
  arguments.text("--max-ham-loss", "PERCENT", options->max_ham_loss,
                 "Recommend thresholds that flag at most this much ham, such as 0.1%");
  arguments.number("--mistakes", options->mistakes, 0, 1'000'000,
                   "How many of each kind to list (default 10)");
  arguments.choice("--format", options->format, {"text", "json"}, "Default text");
  arguments.text("--report", "FILE", options->report, "Also write an HTML page with plots");
  arguments.examples(
      "With no --ham, --spam or --index it uses the store's mail. With no --folds or --test option it trains "
      "on\n"
      "the older 70% of each class and tests on the rest. It changes neither the store nor the model.\n\n"
      "  nbmilter evaluate --folds 5 --max-ham-loss 0.1%\n"
      "  nbmilter evaluate --ham Inbox.mbox --spam Junk.mbox --classifier all --report report.html");
  return [options](const Invocation& invocation) { return run_evaluation(*options, invocation.settings()); };
}

}  // namespace nbmilter
