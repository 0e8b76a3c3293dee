#include "core/store/hosts.h"

namespace nbmilter {

void report_host(Database& store, const Host& host) {
  store.execute(
      "INSERT INTO hosts VALUES ($1, $2, $3, $4) ON CONFLICT (name, state_dir)"
      " DO UPDATE SET model = $3, seen_at = $4",
      {host.name, host.state_dir, host.model, host.seen_at});
}

std::vector<Host> list_hosts(Database& store, Timestamp now) {
  std::vector<Host> hosts;
  store.query("SELECT name, state_dir, model, seen_at FROM hosts WHERE seen_at > $1 ORDER BY name, state_dir",
              {now - 7 * kDay}, [&](const Row& row) {
                hosts.push_back({row.text(0), row.text(1), row.text(2), row.integer(3)});
              });
  return hosts;
}

}  // namespace nbmilter
