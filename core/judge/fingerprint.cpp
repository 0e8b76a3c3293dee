#include "core/judge/fingerprint.h"

#include <xxhash.h>

#include <set>

#include "core/text/host.h"
#include "core/text/web_address.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxLinks = 200;
// To pass on ham's good name takes a closer copy than to be known as the same spam.
constexpr double kCloseCopy = 0.8;

uint64_t hash_of(std::string_view text, uint64_t seed = 0) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed) | 1;
}

uint64_t hash_of_author(const Message& message, const Author& author) {
  if (author.address.empty()) return 0;
  // Some lists put their own address in every post's From, and only the name tells the writers apart.
  const bool is_list_post = !message.field("list-post").empty() || !message.field("mailing-list").empty();
  return hash_of(is_list_post ? message.field("from") : author.address);
}

uint32_t hash_of_links(const Message& message) {
  std::set<std::string> domains;
  const auto add = [&](std::string_view address) {
    domains.emplace(registered_domain(WebAddress(address).host));
  };
  for (const Part& part : message.parts) {
    for (const Link& link : part.links) add(link.address);
    for (const std::string& address : written_addresses(part.text, kMaxLinks)) add(address);
  }
  uint64_t hash = 0;
  for (const std::string& each : domains) hash = hash_of(each, hash);
  return static_cast<uint32_t>(hash);
}

uint32_t hash_of_network(const IpAddress& client, unsigned ipv4_bits, unsigned ipv6_bits) {
  const IpAddress base = network_of(client, ipv4_bits, ipv6_bits);
  return static_cast<uint32_t>(hash_of({reinterpret_cast<const char*>(base.data()), base.size()}));
}

}  // namespace

Fingerprint Fingerprint::outline_of(const Message& message, const Author& author) {
  Fingerprint print{Likeness::of(message), hash_of_author(message, author), hash_of(author.domain)};
  print.is_verified = author.is_verified() ? 1 : 0;
  return print;
}

void Fingerprint::complete(const Message& message) {
  links = hash_of_links(message);
  if (!message.arrival || !message.arrival->client) return;
  const Arrival& arrival = *message.arrival;
  network = hash_of_network(*arrival.client, 24, 48);
  if (arrival.client_name.empty()) return;
  provider = static_cast<uint32_t>(
      hash_of(registered_domain(arrival.client_name), hash_of_network(*arrival.client, 16, 32)));
}

bool Fingerprint::covers_sender_of(const Fingerprint& later, Label label) const {
  if (author == 0 || author != later.author) return false;
  if (is_verified != 0 && later.is_verified != 0) return true;
  // A junked forgery does not junk the true sender, and a forger gains nothing from the true sender's rescue.
  if (label == Label::spam ? later.is_verified != 0 : is_verified != 0) return false;
  // Without an arrival there is only the From, which is enough to count against a message.
  if (network == 0 || later.network == 0) return label == Label::spam || network == later.network;
  return shares_network_with(later);
}

bool Fingerprint::shares_network_with(const Fingerprint& other) const {
  return network == other.network || (provider != 0 && provider == other.provider);
}

bool Fingerprint::covers_copy(const Fingerprint& later, Label label) const {
  if (label == Label::spam) {
    const bool was_forged = is_verified == 0 && later.is_verified != 0 && domain == later.domain;
    return !was_forged && likeness.is_near(later.likeness);
  }
  // Whoever has seen an invoice can copy it with another account number.
  const bool may_be_forged = is_verified != 0
                                 ? later.is_verified == 0 || domain != later.domain
                                 : network != 0 && later.network != 0 && !shares_network_with(later);
  return !may_be_forged && links == later.links && likeness.similarity(later.likeness) >= kCloseCopy;
}

}  // namespace nbmilter
