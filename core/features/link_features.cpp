#include "core/features/channels.h"
#include "core/mail/address.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxLinks = 40;
constexpr size_t kMaxLinkWords = 9;

void add_link(Collector& collector, const Link& link, std::string_view sender) {
  const WebAddress address(link.address);
  const std::string_view domain = registered_domain(address.host);
  const bool is_numeric = !address.host.empty() && is_digit(address.host.back());
  collector.add(link.is_image ? Scope("image scheme") : Scope("scheme"), address.scheme);
  if (address.scheme == "cid" || address.scheme == "data") return;
  collector.add("host", address.host);
  collector.add("domain", is_numeric ? "a number" : domain);
  if (!is_numeric) collector.add("top domain", domain.substr(domain.rfind('.') + 1));
  collector.add(link.is_image ? Scope("image from") : Scope("link to"),
                domain == sender ? "the sender" : "another domain");
  if (address.has_port) collector.add("link has a port", "");
  if (address.has_user && address.scheme != "mailto") collector.add("link has a user name", "");
  collector.add_words("word", collector.split_name(address.host.substr(0, 80) + address.path.substr(0, 80)),
                      kMaxLinkWords);

  const std::string_view label = link.label;
  if (!contains(label, ".") || contains(label, " ")) return;
  const WebAddress shown(label);
  if (!contains(shown.host, ".") || !is_letter(shown.host.back())) return;
  collector.add("shown address",
                registered_domain(shown.host) == domain ? "is the real one" : "differs from the real one");
}

// Calls `visit` with each address that a mail client would make clickable.
template <class Visit>
void for_each_written_address(std::string_view text, Visit visit) {
  const auto ends_address = [](char c) {
    return is_space(c) || c == '<' || c == '>' || c == '"' || c == ')' || c == ']';
  };
  for (const std::string_view sign : {"://", "www."}) {
    size_t count = 0;
    for (size_t at = find_text(text, sign); at != std::string_view::npos && count < kMaxLinks; ++count) {
      size_t start = at;
      while (start > 0 && at - start < 5 && is_letter(text[start - 1])) --start;
      const auto* end = std::find_if(text.begin() + at, text.end(), ends_address);
      if (at == 0 || text[at - 1] != '/') visit(std::string_view(text.begin() + start, end).substr(0, 256));
      at = find_text(text, sign, static_cast<size_t>(end - text.begin()));
    }
  }
}

}  // namespace

void add_links(Collector& collector, const Message& message, std::string_view text) {
  const std::string sender_host = mail_domain(message.field("from"));
  const std::string_view sender = registered_domain(sender_host);
  size_t count = 0;
  for (const Part& part : message.parts) {
    for (const Link& link : part.links) {
      if (count++ < kMaxLinks) add_link(collector, link, sender);
    }
  }
  for_each_written_address(text, [&](std::string_view address) {
    if (count++ < kMaxLinks * 2) add_link(collector, {std::string(address), "", false}, sender);
  });
  collector.add_count("links", count);
}

}  // namespace nbmilter
