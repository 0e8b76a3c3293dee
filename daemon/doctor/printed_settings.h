#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/os/child.h"
#include "core/text/ascii.h"

namespace nbmilter {

// Adds the "name = value" lines that a program such as postconf prints. False if the program fails.
inline bool add_printed_settings(const std::vector<std::string>& command,
                                 std::map<std::string, std::string>& values) {
  ChildOutput output(command);
  while (const std::optional<std::string> printed = output.line()) {
    std::string_view line = *printed;
    const std::string name(trim(take_until(line, '=')));
    values[name] = trim(line);
  }
  return output.has_succeeded();
}

}  // namespace nbmilter
