#include "core/mail/address_patterns.h"

#include "core/text/ascii.h"

namespace nbmilter {

AddressPatterns::AddressPatterns(std::string_view address) {
  if (address.ends_with('.')) address.remove_suffix(1);
  const size_t at = std::min(address.rfind('@'), address.size());
  std::string local = lower_case(address.substr(0, at));
  std::erase(local, '"');
  const std::string domain = at < address.size() ? lower_case(address.substr(at)) : "@";
  const std::string mailbox = local.substr(0, local.find('+', 1));
  patterns_ = {mailbox + '@', local + '@', domain, mailbox + domain, local + domain};
}

bool AddressPatterns::is_in(std::span<const std::string> list) const {
  return std::ranges::find_first_of(list, patterns_) != list.end();
}

}  // namespace nbmilter
