// Which rows a search wants, and the keys by which the index finds them.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "core/history/row.h"

namespace nbmilter {

// An empty member asks for nothing.
struct HistoryFilter {
  Timestamp since = 0;
  Timestamp until = std::numeric_limits<Timestamp>::max();
  std::string queue_id = {};
  // "ann@example.org", with or without a +tag; "example.org" or "@example.org", with its subdomains; or
  // "ann" or "ann@", in any domain. Letter case does not count.
  std::string from = {};  // the sender, the From address or the login
  std::string to = {};
  std::string verdict = {};
  std::string action = {};

  bool matches(const HistoryRow& row) const;
};

// A hash of something that rows are searched by. Its low byte is 0.
using SearchKey = uint32_t;

// A row has every key of a filter that it matches. Seldom does any other row.
std::vector<SearchKey> keys_of(const HistoryRow& row);
std::vector<SearchKey> keys_of(const HistoryFilter& filter);

// In lower case; empty if it has none.
std::string domain_of(std::string_view address);

}  // namespace nbmilter
