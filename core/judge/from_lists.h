// The settings allowed_from, blocked_from and recipient_senders.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>

namespace nbmilter {

struct Author;

// Entries are "ann@example.org", or "@example.org" for a domain with its subdomains.
struct FromList {
  std::set<std::string> allowed;
  std::set<std::string> blocked;
};

// From harsh to lenient.
enum class Listing : uint8_t { blocked, none, allowed };

struct FromLists {
  // The most lenient of what the recipients' lists say; with no recipient, what the site's say.
  Listing look_up(const Author& author, std::span<const std::string> recipients) const;
  bool allow_anyone() const;

  FromList site;
  std::map<std::string, FromList> by_recipient;  // by address pattern
};

}  // namespace nbmilter
