#pragma once

#include <memory>

#include "core/store/health.h"
#include "daemon/milter/session.h"

namespace nbmilter {

// Prometheus metrics on 127.0.0.1 (docs/monitoring.md). Safe from any thread.
class Metrics {
 public:
  // `snapshot` is called at each scrape. Throws Failure if the port is taken.
  Metrics(size_t port, SnapshotSource snapshot);
  ~Metrics();

  void count_message(const SessionOutcome& outcome);
  void count_error();
  void count_reload(bool succeeded);
  // Whether the config and the model on disk could be used at the last start or reload.
  void set_loaded(bool loaded);
  void set_health(const Health& health);

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace nbmilter
