#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/mail/label.h"

namespace nbmilter {

struct IndexEntry {
  Label label = Label::ham;
  std::string_view path;  // as written, pointing into the index's text
};

// Lines of "spam PATH" or "ham PATH"; empty lines and # comments aside.
// Throws a Failure that gives `name`, the line and the cause.
std::vector<IndexEntry> parse_index(std::string_view text, const std::string& name);

}  // namespace nbmilter
