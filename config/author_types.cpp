#include "config/author_types.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "config/nearest_name.h"
#include "config/types.h"
#include "core/text/host.h"

namespace nbmilter::types {
namespace {

struct AuthorPattern : Text {
  static std::string read(const Value& value) {
    const std::string pattern = AddressPattern::read(value);
    const size_t domain = pattern.find('@') + 1;
    const std::string host = canonical_host(std::string_view(pattern).substr(domain));
    if (host.empty()) value.refuse_text("is not an address (ann@example.org) or a domain (example.org)");
    return pattern.substr(0, domain) + host;
  }
};

FromList read_list(const Value& recipient) {
  if (recipient.shape != Value::Shape::map)
    recipient.refuse("expected lists, such as {allowed_from: [example.org]}");
  const std::vector<std::string_view> names = {"allowed_from", "blocked_from"};
  FromList list;
  for (const Value& entry : recipient.children)
    (index_of_key(entry, names) == 0 ? list.allowed : list.blocked) = Authors::read(entry);
  return list;
}

}  // namespace

std::set<std::string> Authors::read(const Value& value) {
  const std::vector<std::string> authors = List<AuthorPattern>().read(value);
  return {authors.begin(), authors.end()};
}

std::string Authors::show(const std::set<std::string>& authors) {
  return List<AuthorPattern>::show({authors.begin(), authors.end()});
}

AuthorsByRecipient::Map AuthorsByRecipient::read(const Value& value) {
  return read_by_recipient<Map>(value, "example.org: {allowed_from: [example.com]}", read_list);
}

std::string AuthorsByRecipient::show(const Map& lists) {
  std::vector<std::string> recipients;
  for (const auto& [pattern, list] : lists) {
    recipients.push_back(fmt::format("{}: {{allowed_from: {}, blocked_from: {}}}", Text::show(pattern),
                                     Authors::show(list.allowed), Authors::show(list.blocked)));
  }
  return fmt::format("{{{}}}", fmt::join(recipients, ", "));
}

}  // namespace nbmilter::types
