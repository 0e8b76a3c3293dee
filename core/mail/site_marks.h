#pragma once

#include <string>
#include <vector>

namespace nbmilter {

// What this site's nbmilter adds to mail, beyond the marks that every excerpt leaves out.
struct SiteMarks {
  std::vector<std::string> header_names;
  std::string subject_tag;
};

}  // namespace nbmilter
