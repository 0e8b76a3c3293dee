#pragma once

#include <string>
#include <vector>

namespace nbmilter {

// What this site's nbmilter and verifiers add to mail, beyond the marks that every site has.
struct SiteMarks {
  std::vector<std::string> header_names;
  std::string subject_tag;
  std::vector<std::string> authentication_servers = {};  // in lower case
};

}  // namespace nbmilter
