#include "core/mail/arrival.h"

#include "core/mail/address.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kFoldAtColumn = 78;

std::optional<IpAddress> address_in_brackets(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  text = text.substr(1, text.size() - 2);
  return parse_ip_address(text.substr(starts_ignoring_case(text, "ipv6:") ? 5 : 0));
}

void append_folded(std::string& field, std::string_view word) {
  const size_t line = field.rfind('\n');
  const size_t column =
      line == std::string::npos ? kArrivalField.size() + 2 + field.size() : field.size() - line;
  field.append(column + word.size() >= kFoldAtColumn ? "\n\t" : " ").append(word);
}

}  // namespace

Arrival Arrival::parse(std::string_view field) {
  Arrival arrival;
  while (!(field = trim(field)).empty()) {
    std::string_view value(field.begin(), std::ranges::find_if(field, is_space));
    field.remove_prefix(value.size());
    const std::string_view key = take_until(value, '=');
    if (key == "client") {
      arrival.client = parse_ip_address(value);
    } else if (key == "name") {
      arrival.set_client_name(value);
    } else if (key == "helo") {
      arrival.set_helo(value);
    } else if (key == "sender") {
      arrival.sender_domain = canonical_host(value);
    } else if (key == "checked") {
      arrival.is_checked = true;
    } else if (key == "own_domain") {
      arrival.claims_own_domain = true;
    } else {
      const std::string_view result = take_until(value, ':');
      arrival.results.add(key, result, value);
    }
  }
  return arrival;
}

void Arrival::set_client_name(std::string_view name) {
  client_name = name == "unknown" ? "" : canonical_host(name);
}

void Arrival::set_helo(std::string_view name) {
  const std::optional<IpAddress> address = address_in_brackets(name);
  helo = address ? "[" + text_of(*address) + "]" : canonical_host(name);
  if (helo.empty() && !name.empty()) helo = "invalid";
}

void Arrival::set_sender(std::string_view address) {
  sender_domain = canonical_host(mail_domain(address));
}

std::string Arrival::text() const {
  std::string field = "client=" + (client ? text_of(*client) : "unknown");
  if (!client_name.empty()) append_folded(field, "name=" + client_name);
  if (!helo.empty()) append_folded(field, "helo=" + helo);
  if (!sender_domain.empty()) append_folded(field, "sender=" + sender_domain);
  if (claims_own_domain) append_folded(field, "own_domain");
  if (is_checked) append_folded(field, "checked");
  for (const auto& [method, result, domain] : results.all())
    append_folded(field, (method + "=").append(result).append(domain.empty() ? "" : ":").append(domain));
  return field;
}

std::string Arrival::network() const {
  return client ? text_of(network_of(*client, 24, 48)) : "";
}

Authorship Arrival::authorship(std::string_view domain) const {
  if (!is_checked) return Authorship::unchecked;
  bool passes = false;
  bool fails_dmarc = false;
  bool has_error = has_result("dkim", "unseen");
  for (const AuthenticationResult& one : results.all()) {
    const bool is_aligned = !one.domain.empty() && (one.method == "dmarc" ? one.domain == domain
                                                                          : registered_domain(one.domain) ==
                                                                                registered_domain(domain));
    passes = passes || (is_aligned && one.result == "pass");
    fails_dmarc = fails_dmarc || (is_aligned && one.method == "dmarc" && one.result == "fail");
    has_error = has_error || (is_aligned && one.result == "temperror");
  }
  // A domain may ask DMARC for a stricter alignment than ours.
  if (passes) return fails_dmarc ? Authorship::inconclusive : Authorship::verified;
  return has_error ? Authorship::inconclusive : Authorship::unverified;
}

bool Arrival::has_result(std::string_view method, std::string_view result) const {
  return std::ranges::any_of(results.all(), [&](const AuthenticationResult& one) {
    return one.method == method && one.result == result;
  });
}

}  // namespace nbmilter
