#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/os/child.h"
#include "core/text/ascii.h"

namespace nbmilter {

// Adds the "name = value" lines that a program such as postconf prints. False if the program fails.
// Between "section {" and "}", a name becomes "section/name".
inline bool add_printed_settings(const std::vector<std::string>& command,
                                 std::map<std::string, std::string>& values) {
  ChildOutput output(command);
  std::vector<std::string> prefixes = {""};
  while (const std::optional<std::string> printed = output.line()) {
    std::string_view line = *printed;
    const std::string name(trim(take_until(line, '=')));
    if (name.ends_with(" {")) {
      prefixes.push_back(prefixes.back() + name.substr(0, name.size() - 2) + "/");
    } else if (name == "}" && prefixes.size() > 1) {
      prefixes.pop_back();
    } else {
      values[prefixes.back() + name] = trim(line);
    }
  }
  return output.has_succeeded();
}

}  // namespace nbmilter
