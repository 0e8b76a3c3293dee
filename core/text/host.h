#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// One spelling for all that lead to the same host: lower case, punycode, an IPv4 address as four decimal
// numbers, and no dot at the end. Empty if it can be no host's name.
std::string canonical_host(std::string_view name);

// A canonical host as a browser shows it, in Unicode.
std::string readable_host(const std::string& host);

// Of a canonical host.
bool is_numeric_host(std::string_view host);

// The end of a lower-case host name that someone registered, by the Public Suffix List: "example.org",
// "example.co.uk", "example.github.io". All of it if it has no such end.
std::string_view registered_domain(std::string_view host);

}  // namespace nbmilter
