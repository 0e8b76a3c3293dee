#include "core/mail/address.h"

#include <array>

#include "core/text/ascii.h"
#include "core/text/percent.h"

namespace nbmilter {

WebAddress::WebAddress(std::string_view address) {
  const std::string_view letters(address.begin(), std::ranges::find_if_not(address, is_letter));
  if (address.substr(letters.size()).starts_with(':')) {
    scheme = lower_case(letters);
    address.remove_prefix(letters.size() + 1);
  }
  while (address.starts_with('/') || address.starts_with('\\')) address.remove_prefix(1);
  const auto ends_host = [](char c) { return c == '/' || c == '?' || c == '#' || c == '\\'; };
  std::string_view authority(address.begin(), std::ranges::find_if(address, ends_host));
  path = lower_case(percent_decoded(address.substr(authority.size())));
  has_user = contains(authority, "@");
  authority.remove_prefix(authority.rfind('@') + 1);
  has_port = contains(authority, ":");
  host = lower_case(percent_decoded(take_until(authority, ':')));
  while (!host.empty() && is_ascii(host.back()) && !is_alphanumeric(host.back())) host.pop_back();
}

std::string mail_domain(std::string_view field) {
  const size_t at = field.substr(0, field.rfind('>')).rfind('@');
  if (at == std::string_view::npos) return {};
  field.remove_prefix(at + 1);
  const auto in_domain = [](char c) { return is_alphanumeric(c) || c == '.' || c == '-' || !is_ascii(c); };
  return lower_case({field.begin(), std::ranges::find_if_not(field, in_domain)});
}

std::string_view registered_domain(std::string_view host) {
  constexpr auto kCategories =
      std::to_array<std::string_view>({"co", "com", "org", "net", "ac", "gov", "edu", "ne", "or", "go"});
  const size_t last = host.rfind('.');
  if (last == std::string_view::npos || last == 0) return host;
  size_t dot = host.rfind('.', last - 1);
  if (dot == std::string_view::npos || dot == 0) return host;
  const bool is_country = host.size() - last == 3;
  if (is_country && std::ranges::count(kCategories, host.substr(dot + 1, last - dot - 1)) > 0)
    dot = host.rfind('.', dot - 1);
  return host.substr(dot + 1);
}

}  // namespace nbmilter
