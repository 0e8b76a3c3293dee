#include "daemon/service/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <map>

#include "daemon/milter/outgoing_spam.h"
#include "daemon/service/log.h"
#include "daemon/service/metrics_page.h"
#include "daemon/service/recorder.h"

namespace nbmilter {
namespace {

using prometheus::Counter;
using prometheus::Histogram;
using prometheus::MetricFamily;

// Every pair that `decide` can give. A series that exists from the start has a rate from the start.
constexpr std::array<std::pair<Verdict, Disposition>, 9> kOutcomes = {
    {{Verdict::ham, Disposition::accept},
     {Verdict::spam, Disposition::tag},
     {Verdict::spam, Disposition::quarantine},
     {Verdict::spam, Disposition::reject},
     {Verdict::untrained, Disposition::accept},
     {Verdict::exempt, Disposition::accept},
     {Verdict::exempt, Disposition::quarantine},
     {Verdict::error, Disposition::accept},
     {Verdict::error, Disposition::tempfail}}};

MetricFamily gauge(const char* name, const char* help, double value,
                   std::vector<prometheus::ClientMetric::Label> labels = {}) {
  prometheus::ClientMetric metric;
  metric.label = std::move(labels);
  metric.gauge.value = value;
  return {name, help, prometheus::MetricType::Gauge, {metric}};
}

MetricFamily counter(const char* name, const char* help, size_t count) {
  prometheus::ClientMetric metric;
  metric.counter.value = static_cast<double>(count);
  return {name, help, prometheus::MetricType::Counter, {metric}};
}

// A login is listed only while it has sent spam, so the series stay few.
MetricFamily spam_by_login() {
  MetricFamily family{
      "nbmilter_login_spam", "Spam from each login in the last hour", prometheus::MetricType::Gauge, {}};
  for (const auto& [login, count] : outgoing_spam().counts(std::chrono::steady_clock::now())) {
    prometheus::ClientMetric& metric = family.metric.emplace_back();
    metric.label = {{"login", login}};
    metric.gauge.value = static_cast<double>(count);
  }
  return family;
}

// Read at each scrape, so that the age is current and an old model leaves no series behind.
class Readings : public prometheus::Collectable {
 public:
  explicit Readings(SnapshotSource snapshot) : snapshot_(std::move(snapshot)) {}

  std::vector<MetricFamily> Collect() const override {
    const auto snapshot = snapshot_();
    const Knowledge& knowledge = snapshot->knowledge;
    std::vector<MetricFamily> readings = {
        counter("nbmilter_log_lines_dropped_total", "Log lines lost because stderr was not read",
                dropped_log_lines()),
        counter("nbmilter_history_dropped_total", "Messages missing from the history because of the disk",
                unrecorded_messages()),
        gauge("nbmilter_model_loaded", "0 while mail passes as untrained", knowledge.classifier ? 1 : 0)};
    readings.push_back(spam_by_login());
    if (!knowledge.classifier) return readings;
    const std::chrono::duration<double> age = std::chrono::file_clock::now() - snapshot->model_written;
    readings.push_back(
        gauge("nbmilter_model_age_seconds", "Time since the model in force was written", age.count()));
    readings.push_back(gauge("nbmilter_model_info", "The model in force", 1,
                             {{"id", knowledge.model.id}, {"classifier", knowledge.model.classifier}}));
    return readings;
  }

 private:
  SnapshotSource snapshot_;
};

}  // namespace

struct Metrics::Series {
  prometheus::Family<Counter>& counters(const char* name, const char* help) const {
    return prometheus::BuildCounter().Name(name).Help(help).Register(*registry);
  }
  prometheus::Gauge& plain_gauge(const char* name, const char* help) const {
    return prometheus::BuildGauge().Name(name).Help(help).Register(*registry).Add({});
  }

  Histogram& histogram(const char* name, const char* help, const Histogram::BucketBoundaries& buckets) const {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(*registry).Add({}, buckets);
  }

  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  std::map<std::pair<Verdict, Disposition>, Counter*> messages;
  std::map<Limit, Counter*> limits;
  std::map<IncomingVerdict, Counter*> removed_verdicts;
  Histogram& scores =
      histogram("nbmilter_score", "Log-odds of spam", {-20, -10, -7, -5, -3, -1, 0, 1, 3, 5, 7, 10, 20});
  Histogram& latency =
      histogram("nbmilter_message_seconds", "Time from a message's first header to its decision",
                {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1});
  Counter& errors = counters("nbmilter_errors_total", "Internal errors").Add({});
  prometheus::Family<Counter>& reloads = counters("nbmilter_reloads_total", "Reloads, by result");
  Counter& good_reloads = reloads.Add({{"result", "ok"}});
  Counter& failed_reloads = reloads.Add({{"result", "failed"}});
  prometheus::Gauge& loaded =
      plain_gauge("nbmilter_last_load_successful", "0 if the config or the model on disk could not be used");
  prometheus::Gauge& set_aside =
      plain_gauge("nbmilter_labels_set_aside", "Labels that training does not use until they are accepted");
  prometheus::Gauge& training_due = plain_gauge("nbmilter_training_due_timestamp_seconds",
                                                "Since when a training has been due; 0 if none is");
  std::shared_ptr<prometheus::Collectable> readings;
  std::optional<MetricsPage> page;
};

Metrics::Metrics(size_t port, SnapshotSource snapshot) : series_(std::make_unique<Series>()) {
  auto& messages = series_->counters("nbmilter_messages_total", "Messages, by verdict and action");
  for (const auto& [verdict, disposition] : kOutcomes) {
    series_->messages[{verdict, disposition}] = &messages.Add(
        {{"verdict", std::string(name_of(verdict))}, {"action", std::string(name_of(disposition))}});
  }
  auto& limits = series_->counters("nbmilter_limits_total", "Messages that went past a limit on reading");
  for (size_t index = 0; index < kLimitNames.size(); ++index) {
    series_->limits[static_cast<Limit>(index)] = &limits.Add({{"limit", std::string(kLimitNames[index])}});
  }
  auto& removed = series_->counters("nbmilter_removed_verdicts_total",
                                    "Messages whose incoming verdict was removed, by what it said");
  for (const IncomingVerdict verdict : {IncomingVerdict::spam, IncomingVerdict::other})
    series_->removed_verdicts[verdict] = &removed.Add({{"verdict", std::string(name_of(verdict))}});
  series_->readings = std::make_shared<Readings>(std::move(snapshot));
  series_->page.emplace(port, [&series = *series_] {
    const prometheus::TextSerializer format;
    return format.Serialize(series.registry->Collect()) + format.Serialize(series.readings->Collect());
  });
}

Metrics::~Metrics() = default;

void Metrics::count_message(const SessionOutcome& outcome) {
  const Findings& findings = outcome.findings;
  series_->messages.at({outcome.decision.verdict, outcome.decision.disposition})->Increment();
  if (findings.judgement.score && findings.exemption.empty())
    series_->scores.Observe(findings.judgement.score->log_odds);
  series_->latency.Observe(outcome.time.count());
  for (const auto& [limit, counter] : series_->limits) {
    if (findings.judgement.limits.has(limit)) counter->Increment();
  }
  if (const IncomingVerdict removed = outcome.decision.removed_verdict; removed != IncomingVerdict::none)
    series_->removed_verdicts.at(removed)->Increment();
  if (!findings.error.empty()) count_error();
}

void Metrics::count_error() {
  series_->errors.Increment();
}

void Metrics::count_reload(bool succeeded) {
  (succeeded ? series_->good_reloads : series_->failed_reloads).Increment();
}

void Metrics::set_health(const Health& health) {
  series_->set_aside.Set(static_cast<double>(health.labels_set_aside()));
  series_->training_due.Set(static_cast<double>(health.training_due_since) / kSecond);
}

void Metrics::set_loaded(bool loaded) {
  series_->loaded.Set(loaded ? 1 : 0);
}

}  // namespace nbmilter
