#include "core/mail/redirects.h"

#include <array>

#include "core/mail/transfer_decoder.h"
#include "core/text/ascii.h"
#include "core/text/percent.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxDestinations = 5;

// A site's own gateway, or a correspondent's, puts these around every link.
constexpr auto kScanners = std::to_array<std::string_view>(
    {".safelinks.protection.outlook.com", ".safelinks.protection.office365.us", ".urldefense.com",
     ".urldefense.proofpoint.com", ".linkprotect.cudasvc.com", ".secure-web.cisco.com",
     ".check.trendmicro.com", ".protect.checkpoint.com"});

bool is_scanner(const std::string& host) {
  return std::ranges::any_of(
      kScanners, [&](std::string_view end) { return host.ends_with(end) || host == end.substr(1); });
}

// Up to the next parameter.
std::string value_at(std::string_view path, size_t at) {
  return std::string(path.substr(at, path.find('&', at) - at));
}

// Proofpoint writes "https://a.example" as "https-3A__a.example".
std::string from_proofpoint(std::string value) {
  std::ranges::replace(value, '-', '%');
  std::ranges::replace(value, '_', '/');
  return percent_decoded(value);
}

std::string from_base64(std::string value) {
  const auto in_alphabet = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_' || c == '+'; };
  value.erase(std::ranges::find_if_not(value, in_alphabet), value.end());
  std::ranges::replace(value, '-', '+');
  std::ranges::replace(value, '_', '/');
  TransferDecoder decoder;
  decoder.restart(TransferEncoding::base64);
  return std::string(decoder.decode(value));
}

// The address that starts at `at`, in any of the usual spellings; empty if none does.
std::string address_at(std::string_view path, size_t at) {
  const std::string_view rest = path.substr(at);
  if (rest.starts_with("aHR0c")) return from_base64(value_at(path, at));
  if (rest.starts_with("/amp/s/")) return "https://" + percent_decoded(rest.substr(7));
  if (!starts_ignoring_case(rest, "http")) return {};
  const std::string_view sign = rest.substr(starts_ignoring_case(rest, "https") ? 5 : 4);
  if (sign.starts_with("-3A__")) return from_proofpoint(value_at(path, at));
  if (starts_ignoring_case(sign, "%253a")) return percent_decoded(percent_decoded(value_at(path, at)));
  if (!sign.starts_with(":/") && !starts_ignoring_case(sign, "%3a") && !starts_ignoring_case(sign, ":%2f"))
    return {};
  const std::string value = value_at(path, at);
  return percent_decoded(value.substr(0, value.find("__;")));
}

// Only a parameter's first, since any later one lies in that.
std::vector<WebAddress> carried_by(const WebAddress& outer) {
  std::vector<WebAddress> carried;
  const std::string_view path = outer.path;
  for (size_t at = 0; at + 4 < path.size() && carried.size() < kMaxDestinations; ++at) {
    const bool may_start = (to_lower(path[at]) == 'h' && to_lower(path[at + 1]) == 't') ||
                           (path[at] == 'a' && path[at + 1] == 'H') ||
                           (path[at] == '/' && path[at + 1] == 'a');
    if (!may_start) continue;
    const std::string address = address_at(path, at);
    if (address.empty()) continue;
    WebAddress inner(bounded_address(address));
    if (!inner.host.empty()) carried.push_back(std::move(inner));
    at = std::min(path.size(), path.find('&', at));
  }
  return carried;
}

}  // namespace

std::vector<WebAddress> destinations_of(std::string_view address) {
  std::vector<WebAddress> all;
  all.emplace_back(address);
  if (all[0].host.empty() || all[0].scheme == "mailto") return all;
  for (size_t next = 0, steps = 0; next < all.size() && steps < kMaxDestinations; ++steps) {
    std::vector<WebAddress> carried = carried_by(all[next]);
    if (!carried.empty() && is_scanner(all[next].host)) {
      all.erase(all.begin() + static_cast<ptrdiff_t>(next));
    } else {
      ++next;
    }
    for (WebAddress& inner : carried) {
      if (all.size() < kMaxDestinations) all.push_back(std::move(inner));
    }
  }
  return all;
}

}  // namespace nbmilter
