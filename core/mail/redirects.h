#pragma once

#include <string_view>
#include <vector>

#include "core/text/web_address.h"

namespace nbmilter {

// Where a link may lead: its own address, then those that it carries, as a redirector's does. Anyone can
// add a decoy to an address, so only the wrapper of a known link scanner is left out. Never empty.
std::vector<WebAddress> destinations_of(std::string_view address);

}  // namespace nbmilter
