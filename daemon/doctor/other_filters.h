// Whether nbmilter and another spam filter of the site write to the same headers.
#pragma once

#include <span>
#include <string>

#include "daemon/doctor/checks.h"

namespace nbmilter {

// A milter or a content filter through which the MTA passes the same mail.
struct Neighbour {
  std::string address;     // as the MTA names it
  bool is_ahead = false;   // nbmilter sees what it has written
  std::string alias = {};  // what else tells which program it is, such as its name or its command
};

// It goes by the neighbours' names, and by the verdicts that the daemon has lately removed.
Diagnoses check_other_filters(const Settings& settings, std::span<const Neighbour> neighbours);

}  // namespace nbmilter
