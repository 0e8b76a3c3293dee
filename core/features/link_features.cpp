#include "core/features/channels.h"
#include "core/mail/address.h"
#include "core/mail/redirects.h"
#include "core/text/ascii.h"
#include "core/text/percent.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxLinks = 40;
constexpr size_t kMaxLinkWords = 9;

void add_host(Collector& collector, const WebAddress& address) {
  constexpr size_t kWordBytes = 80;
  const std::string_view domain = registered_domain(address.host);
  const bool is_numeric = is_numeric_host(address.host);
  const std::string readable = readable_host(address.host);
  collector.add("host", address.host);
  collector.add("domain", is_numeric ? "a number" : domain);
  if (!is_numeric) collector.add("top domain", domain.substr(domain.rfind('.') + 1));
  if (readable != address.host) collector.add("host is not ASCII", "");
  if (address.has_port) collector.add("link has a port", "");
  if (address.has_user) collector.add("link has a user name", "");
  const std::string path = percent_decoded(std::string_view(address.path).substr(0, kWordBytes));
  collector.add_words("word", collector.split_name(readable.substr(0, kWordBytes) + path), kMaxLinkWords);
}

void add_link(Collector& collector, const Link& link, std::string_view sender) {
  const std::vector<WebAddress> destinations = destinations_of(link.address);
  const std::string& scheme = destinations.front().scheme;
  collector.add(link.is_image ? Scope("image scheme") : Scope("scheme"), scheme);
  if (scheme == "cid" || scheme == "data") return;
  for (const WebAddress& address : destinations) add_host(collector, address);
  if (destinations.size() > 1) collector.add("link carries another", "");
  const auto leads_only_to = [&](std::string_view domain) {
    return std::ranges::all_of(
        destinations, [&](const WebAddress& address) { return registered_domain(address.host) == domain; });
  };
  collector.add(link.is_image ? Scope("image from") : Scope("link to"),
                leads_only_to(sender) ? "the sender" : "another domain");

  if (!link.label.contains('.') || link.label.contains(' ')) return;
  const WebAddress shown(link.label);
  if (!shown.host.contains('.') || is_numeric_host(shown.host)) return;
  collector.add("shown address", leads_only_to(registered_domain(shown.host)) ? "is the real one"
                                                                              : "differs from the real one");
}

}  // namespace

void add_links(Collector& collector, const Message& message, Parts parts, std::string_view text) {
  const std::string sender_host = mail_domain(message.field("from"));
  const std::string_view sender = registered_domain(sender_host);
  size_t count = 0;
  // A repeated link adds no feature, and to parse it is slow.
  std::vector<size_t> seen;
  const auto add_once = [&](const Link& link) {
    const std::hash<std::string_view> hash;
    const size_t key =
        hash(link.address) + (link.label.contains('.') ? 3 * hash(link.label) : 0) + (link.is_image ? 1 : 0);
    if (std::ranges::contains(seen, key)) return;
    seen.push_back(key);
    add_link(collector, link, sender);
  };
  for (const Part* part : parts) {
    for (const Link& link : part->links) {
      if (!link.is_occasional && count++ < kMaxLinks) add_once(link);
    }
  }
  for (std::string& address : written_addresses(text, 2 * kMaxLinks)) {
    if (count++ < 2 * kMaxLinks) add_once({std::move(address), ""});
  }
  collector.add_count("links", count);
}

void add_occasional_links(Collector& collector, const Message& message) {
  std::vector<const Link*> links;
  for (const Part& part : message.parts) {
    for (const Link& link : part.links) {
      if (link.is_occasional && links.size() < kMaxLinks) links.push_back(&link);
    }
  }
  if (links.empty()) return;
  const std::string sender_host = mail_domain(message.field("from"));
  for (const Link* link : links) add_link(collector, *link, registered_domain(sender_host));
}

}  // namespace nbmilter
