#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

// The parts of a link's address that say who is behind it.
struct WebAddress {
  // Takes any text, as a browser takes what is typed.
  explicit WebAddress(std::string_view address);

  std::string scheme;  // in lower case
  std::string host;    // see canonical_host; empty if there is none. Of a mailto: link, the domain
  std::string path;    // with the query and fragment, and with its %XX escapes
  bool has_user = false;
  bool has_port = false;
};

// Less the white space that a browser drops, and cut to 2 KB. A long user name is cut first, to keep the
// host.
std::string bounded_address(std::string_view address);

// `address` as a page with this <base> means it.
std::string resolved_address(const std::string& address, std::string_view base);

// The first `most` addresses in `text` that a mail client would make clickable.
std::vector<std::string> written_addresses(std::string_view text, size_t most);

}  // namespace nbmilter
