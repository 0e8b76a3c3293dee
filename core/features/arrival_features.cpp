#include "core/features/channels.h"
#include "core/features/shapes.h"
#include "core/mail/address.h"

namespace nbmilter {
namespace {

constexpr size_t kNameWords = 10;
constexpr size_t kNameShapeLength = 12;

std::string_view relation(std::string_view host, std::string_view client_name) {
  if (host == client_name) return "the client's name";
  return registered_domain(host) == registered_domain(client_name) ? "in the client's domain" : "elsewhere";
}

}  // namespace

// The verifier's results are left to the judge. Spammers sign their mail too.
void add_arrival(Collector& collector, const Message& message) {
  if (!message.arrival || !message.arrival->client) return;
  const Arrival& arrival = *message.arrival;
  const IpAddress& client = *message.arrival->client;
  collector.add("client network", arrival.network());
  collector.add("wider client network", text_of(network_of(client, 16, 32)));

  const std::string& name = arrival.client_name;
  collector.add("client domain", name.empty() ? "none" : registered_domain(name));
  collector.add_words("client name", collector.split_name(name), kNameWords);
  if (!name.empty())
    collector.add(Scope("client name", "has the shape"), shape_of(name, false, kNameShapeLength));

  collector.add("HELO domain", registered_domain(arrival.helo));
  collector.add(Scope("HELO", "has the shape"), shape_of(arrival.helo, false, kNameShapeLength));
  collector.add(Scope("HELO", "is"), relation(arrival.helo, name));

  if (arrival.sender_domain.empty()) return;
  collector.add("sender domain", registered_domain(arrival.sender_domain));
  collector.add(Scope("sender domain", "is"), relation(arrival.sender_domain, name));
}

}  // namespace nbmilter
