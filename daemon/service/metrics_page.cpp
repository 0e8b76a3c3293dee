#include "daemon/service/metrics_page.h"

#include <civetweb.h>
#include <fmt/format.h>

#include <array>

#include "core/failure.h"
#include "core/os/late_library.h"

#define CIVETWEB(name) FROM_LIBRARY("libcivetweb.so.1", name)

namespace nbmilter {
namespace {

// Returns the HTTP status.
int answer(mg_connection* connection, void* text) try {
  const std::string page = (*static_cast<std::function<std::string()>*>(text))();
  CIVETWEB(mg_send_http_ok)(connection, "text/plain; version=0.0.4; charset=utf-8", std::ssize(page));
  CIVETWEB(mg_write)(connection, page.data(), page.size());
  return 200;
} catch (const std::exception& error) {
  CIVETWEB(mg_send_http_error)(connection, 500, "%s", error.what());
  return 500;
}

}  // namespace

MetricsPage::MetricsPage(size_t port, std::function<std::string()> text)
    : text_(std::move(text)), server_(nullptr, CIVETWEB(mg_stop)) {
  const std::string address = fmt::format("127.0.0.1:{}", port);
  std::array<const char*, 5> options = {"listening_ports", address.c_str(), "num_threads", "2", nullptr};
  server_.reset(CIVETWEB(mg_start)(nullptr, nullptr, options.data()));
  if (!server_) {
    throw Failure(EX_UNAVAILABLE,
                  fmt::format("no metrics: cannot listen on {}; is metrics_port in use?", address));
  }
  CIVETWEB(mg_set_request_handler)(server_.get(), "/metrics", answer, &text_);
}

}  // namespace nbmilter
