#pragma once

#include <string>
#include <vector>

#include "daemon/doctor/checks.h"

namespace nbmilter {

// The milters that an MTA passes a message through.
struct MilterChain {
  std::vector<std::string> sockets;  // in their order
  size_t ours = 0;                   // nbmilter's place among them
  std::string setting;               // the MTA's name for the list
  std::string mta_name;
  bool mta_removes_results = false;  // before any milter sees them
  std::string to_make_mta_remove;    // empty if it cannot
};

// Whether the results that nbmilter believes are a verifier's. It says nothing at a site that has no verifier
// and needs none.
Diagnoses check_verification(const Settings& settings, const MilterChain& chain);

}  // namespace nbmilter
