#pragma once

#include <functional>
#include <memory>
#include <string>

struct mg_context;

namespace nbmilter {

// Serves http://127.0.0.1:PORT/metrics, on threads of its own. prometheus-cpp's Exposer does the same on the
// same library, but would have every command load it.
class MetricsPage {
 public:
  // `text` is called at each scrape. Throws Failure if the port is taken.
  MetricsPage(size_t port, std::function<std::string()> text);
  MetricsPage(const MetricsPage&) = delete;

 private:
  std::function<std::string()> text_;
  std::unique_ptr<mg_context, void (*)(mg_context*)> server_;
};

}  // namespace nbmilter
