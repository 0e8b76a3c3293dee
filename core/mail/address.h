// The parts of web and mail addresses that say who is behind them.
#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

struct WebAddress {
  // Takes any text, as a browser takes what is typed.
  explicit WebAddress(std::string_view address);

  std::string scheme;  // these three in lower case, without %XX escapes
  std::string host;
  std::string path;  // with the query
  bool has_user = false;
  bool has_port = false;
};

// The domain of the last address in a field such as From, in lower case.
std::string mail_domain(std::string_view field);

// The end of a host name that someone registered: "example.org", "example.co.uk". A rule of thumb, which is
// enough for a feature and needs no list that would go stale.
std::string_view registered_domain(std::string_view host);

}  // namespace nbmilter
