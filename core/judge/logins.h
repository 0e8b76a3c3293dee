#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

// From an address, or "@example.org", to a user's name, or "@example.net" for the same local part there.
using Aliases = std::map<std::string, std::string, std::less<>>;

// The names under which the person who receives at `address` may report: with the domain and without, unless
// an alias says which.
std::vector<std::string> logins_of(std::string_view address, const Aliases& aliases);

}  // namespace nbmilter
