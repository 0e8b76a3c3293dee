// Takes the place of metrics.cpp and metrics_page.cpp in a build without prometheus-cpp.
#include "daemon/service/metrics.h"

namespace nbmilter {

struct Metrics::Series {};

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it
Metrics::Metrics(size_t /*port*/, SnapshotSource /*snapshot*/) {
  throw Failure(
      EX_UNAVAILABLE,
      "no metrics: this nbmilter was built without Prometheus; leave metrics_port out, or build with "
      "-DNBMILTER_PROMETHEUS=ON");
}

Metrics::~Metrics() = default;

void Metrics::count_message(const SessionOutcome& /*outcome*/) {}
void Metrics::count_error() {}
void Metrics::count_reload(bool /*succeeded*/) {}
void Metrics::set_loaded(bool /*loaded*/) {}
void Metrics::set_health(const Health& /*health*/) {}

}  // namespace nbmilter
