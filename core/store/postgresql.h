#pragma once

#include <map>
#include <optional>
#include <string>

namespace nbmilter {

using ConnectionOptions = std::map<std::string, std::string>;

// The options that a URI sets, by libpq's keywords. Nothing if libpq cannot read it. Throws Failure if there
// is no libpq.
std::optional<ConnectionOptions> connection_options(const std::string& uri);

}  // namespace nbmilter
