#include "daemon/doctor/milter_maps.h"

#include <algorithm>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Any public addresses would do, to ask a table what it does with a client that it does not name.
std::vector<std::string> strangers(const std::string& protocols) {
  std::vector<std::string> addresses;
  if (protocols != "ipv6") addresses.emplace_back("11.22.33.44");
  if (protocols != "ipv4") addresses.emplace_back("2a11:2233::44");
  return addresses;
}

bool is_public(const Network& network) {
  // Postfix's own example has ::/64 for IPv6's loopback.
  constexpr unsigned kHostBits = 64;
  return !is_internal(network.base) && (network.base != IpAddress{} || network.prefix < kHostBits);
}

// postmap does not say which pattern matched the stranger's address, so this marks each that has the result.
void note_stranger(const PostfixTable& table, const std::string& result, MilterMaps& maps) {
  bool is_listed = false;
  for (MilterMaps::Entry& entry : maps.entries) {
    if (entry.table.name() != table.name() || entry.milters != result) continue;
    if (!entry.network) entry.is_for_strangers = true;
    is_listed = is_listed || entry.is_for_strangers;
  }
  if (!is_listed) maps.entries.push_back({table, {}, std::nullopt, result, true});
}

}  // namespace

MilterMaps read_milter_maps(const PostfixConfig& postfix, const PostfixService& service) {
  MilterMaps maps;
  std::vector<std::string> unmatched = strangers(lower_case(service.value("inet_protocols")));
  for (const PostfixTable& table : postfix.tables_in(service.value("smtpd_milter_maps"))) {
    if (const auto entries = table.entries()) {
      for (const auto& [key, result] : *entries) {
        const std::optional<Network> network = Network::try_parse(key);
        maps.entries.push_back({table, key, network, result, network && is_public(*network)});
      }
    } else {
      maps.unlisted_tables.push_back(table.name());
    }
    std::erase_if(unmatched, [&](const std::string& address) {
      const std::optional<std::string> result = table.find(address);
      if (result) note_stranger(table, *result, maps);
      return result.has_value();
    });
  }
  maps.cover_everyone = unmatched.empty();
  return maps;
}

}  // namespace nbmilter
