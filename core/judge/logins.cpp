#include "core/judge/logins.h"

#include "core/mail/address_patterns.h"

namespace nbmilter {

std::vector<std::string> logins_of(std::string_view address, const Aliases& aliases) {
  const AddressPatterns patterns(address);
  const std::string& mailbox = patterns.mailbox();
  const std::string local = mailbox.substr(0, mailbox.rfind('@'));
  for (auto pattern = patterns.all().rbegin(); pattern != patterns.all().rend(); ++pattern) {
    const auto found = aliases.find(*pattern);
    if (found != aliases.end())
      return {found->second.starts_with('@') ? local + found->second : found->second};
  }
  if (mailbox.ends_with('@')) return {local};
  return {mailbox, local};
}

}  // namespace nbmilter
