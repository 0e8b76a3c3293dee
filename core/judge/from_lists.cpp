#include "core/judge/from_lists.h"

#include <vector>

#include "core/mail/address_patterns.h"
#include "core/mail/author.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// The most specific first.
std::vector<std::string> entries_matching(const Author& author) {
  std::vector<std::string> entries = {author.address, AddressPatterns(author.address).mailbox()};
  for (std::string_view domain = author.domain; !domain.empty(); take_until(domain, '.'))
    entries.push_back("@" + std::string(domain));
  return entries;
}

Listing listing_in(const FromList& list, std::span<const std::string> entries, bool is_verified) {
  for (const std::string& entry : entries) {
    if (is_verified && list.allowed.contains(entry)) return Listing::allowed;
    if (list.blocked.contains(entry)) return Listing::blocked;
  }
  return Listing::none;
}

}  // namespace

Listing FromLists::look_up(const Author& author, std::span<const std::string> recipients) const {
  if (site.allowed.empty() && site.blocked.empty() && by_recipient.empty()) return Listing::none;
  const std::vector<std::string> entries = entries_matching(author);
  const Listing for_site = listing_in(site, entries, author.is_verified());
  if (recipients.empty() || by_recipient.empty()) return for_site;

  Listing most_lenient = Listing::blocked;
  for (const std::string& recipient : recipients) {
    Listing listing = for_site;
    const AddressPatterns patterns(recipient);
    for (const std::string& pattern : patterns.all()) {
      const auto found = by_recipient.find(pattern);
      if (found == by_recipient.end()) continue;
      const Listing own = listing_in(found->second, entries, author.is_verified());
      if (own != Listing::none) listing = own;
    }
    most_lenient = std::max(most_lenient, listing);
  }
  return most_lenient;
}

bool FromLists::allow_anyone() const {
  return !site.allowed.empty() ||
         std::ranges::any_of(by_recipient, [](const auto& own) { return !own.second.allowed.empty(); });
}

}  // namespace nbmilter
