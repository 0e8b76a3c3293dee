#include "core/judge/logins.h"

#include "core/mail/address_patterns.h"

namespace nbmilter {

std::vector<std::string> logins_of(std::string_view address, const Aliases& aliases) {
  const AddressPatterns patterns(address);
  const std::string& mailbox = patterns.mailbox();
  const std::string local = mailbox.substr(0, mailbox.rfind('@'));
  const std::string* alias = nullptr;
  for (const std::string& pattern : patterns.all()) {
    if (const auto found = aliases.find(pattern); found != aliases.end()) alias = &found->second;
  }
  if (alias != nullptr) return {alias->starts_with('@') ? local + *alias : *alias};
  if (mailbox.ends_with('@')) return {local};
  return {mailbox, local};
}

}  // namespace nbmilter
