// Where this build is installed. The package's paths are given as examples.
#pragma once

#include <string_view>

namespace nbmilter {

extern const std::string_view kDefaultConfigPath;  // /etc/nbmilter/nbmilter.yaml
extern const std::string_view kDefaultStateDir;    // /var/lib/nbmilter
extern const std::string_view kSnippetFolder;      // /usr/share/nbmilter

}  // namespace nbmilter
