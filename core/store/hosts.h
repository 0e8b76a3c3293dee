// The daemons that follow a shared store.
#pragma once

#include <string>
#include <vector>

#include "core/store/store.h"

namespace nbmilter {

struct Host {
  std::string name;
  std::string state_dir;  // tells apart the daemons of one machine
  std::string model;      // empty if it has none
  Timestamp seen_at = 0;
};

void report_host(Database& store, const Host& host);
// Those heard from in the last week, by name.
std::vector<Host> list_hosts(Database& store, Timestamp now);

}  // namespace nbmilter
