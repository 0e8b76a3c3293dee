#include "core/mail/stored_arrival.h"

#include "core/mail/address.h"
#include "core/mail/own_trace.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Postfix writes "from HELO (NAME [ADDRESS])". Sendmail may leave NAME out, put "USER@" before it, or add
// "(may be forged)".
void read_client(std::string_view received, Arrival& arrival) {
  if (take_until(received, ' ') != "from") return;
  const std::string_view helo = take_until(received, ' ');
  if (!received.starts_with('(')) return;
  received.remove_prefix(1);
  std::string_view client = take_until(received, ')');
  const std::string_view name = trim(take_until(client, '['));
  const std::string_view address = take_until(client, ']');
  arrival.client = parse_ip_address(address.substr(address.starts_with("IPv6:") ? 5 : 0));
  arrival.set_helo(helo);
  arrival.set_client_name(client.contains("may be forged") ? "" : name.substr(name.rfind('@') + 1));
}

bool shows_login(std::string_view received) {
  return received.contains(" with ESMTPA ") || received.contains(" with ESMTPSA ") ||
         received.contains("(authenticated ");
}

}  // namespace

bool shares_domain(std::string_view domain, std::span<const std::string> hosts) {
  const std::string_view registered = registered_domain(domain);
  return !registered.empty() &&
         std::ranges::any_of(hosts, [&](const auto& host) { return registered_domain(host) == registered; });
}

void StoredArrival::note(std::string_view name, std::string_view value) {
  // The daemon adds its field last.
  if (equal_ignoring_case(name, kArrivalField)) written_ = Arrival::parse(value);
  if (servers_.empty()) return;
  if (name == "received") {
    note_received(value);
  } else if (name == "authentication-results") {
    recovered_.is_checked = recovered_.results.read(value, servers_) || recovered_.is_checked;
  } else if (name == "return-path" && !has_left_site_) {
    recovered_.set_sender(value);
  } else if (name == "from" && from_domain_.empty()) {
    from_domain_ = mail_domain(value);
  } else if (name == "dkim-signature") {
    is_signed_ = true;
  }
}

// Passes over the hops inside the site, down to the one from outside.
void StoredArrival::note_received(std::string_view value) {
  if (has_left_site_) return;
  Arrival hop = recovered_;
  read_client(value, hop);
  const bool is_from_outside = hop.client && !is_internal(*hop.client);
  if (!is_from_outside && is_delivery_or_filter_hop(value)) return;
  const bool is_ours = shares_domain(lower_case(receiving_host(value)), servers_);
  is_submitted_ = is_ours && shows_login(value);
  has_left_site_ = !is_ours || is_submitted_ || is_from_outside;
  if (is_ours && is_from_outside) recovered_ = std::move(hop);
}

std::optional<Arrival> StoredArrival::finish() {
  if (written_) return std::move(written_);
  if (is_submitted_ || (!recovered_.client && !recovered_.is_checked)) return std::nullopt;
  // A verifier may say nothing of unsigned mail. Of signed mail, silence means that there was none yet.
  recovered_.is_checked = recovered_.is_checked || !is_signed_;
  recovered_.claims_own_domain = recovered_.client && shares_domain(from_domain_, servers_);
  return std::move(recovered_);
}

}  // namespace nbmilter
