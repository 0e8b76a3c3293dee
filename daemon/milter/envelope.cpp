#include "daemon/milter/envelope.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

using Patterns = std::array<std::string, 5>;

// The patterns that match an envelope address, the most specific last.
Patterns patterns_for(std::string_view address) {
  if (address.ends_with('.')) address.remove_suffix(1);
  const size_t at = std::min(address.rfind('@'), address.size());
  std::string local = lower_case(address.substr(0, at));
  std::erase(local, '"');
  const std::string domain = at < address.size() ? lower_case(address.substr(at)) : "@";
  const std::string mailbox = local.substr(0, local.find('+', 1));
  return {mailbox + '@', local + '@', domain, mailbox + domain, local + domain};
}

bool is_listed(const Patterns& patterns, const std::vector<std::string>& list) {
  return std::ranges::find_first_of(list, patterns) != list.end();
}

Thresholds site_thresholds(const Settings& settings) {
  return {settings.threshold, settings.quarantine_threshold, settings.reject_threshold};
}

Thresholds thresholds_for(const Settings& settings, const Patterns& patterns) {
  Thresholds thresholds = site_thresholds(settings);
  for (const std::string& pattern : patterns) {
    const auto found = settings.recipient_thresholds.find(pattern);
    if (found == settings.recipient_thresholds.end()) continue;
    const RecipientThresholds& own = found->second;
    thresholds = {own.tag.value_or(thresholds.tag), own.quarantine.value_or(thresholds.quarantine),
                  own.reject.value_or(thresholds.reject)};
  }
  return thresholds;
}

}  // namespace

std::string_view address_in_path(std::string_view path) {
  if (path.starts_with('<') && path.ends_with('>')) path = path.substr(1, path.size() - 2);
  if (path.starts_with('@')) take_until(path, ':');
  return path;
}

bool Client::is_local_submission(std::string_view first_field) const {
  if (!address) return true;
  if (!is_loopback(*address)) return false;
  // Postfix gives port 0. Sendmail's command is a real SMTP client, which names its config file, submit.cf.
  return port == 0 || (first_field.starts_with("Received:") && contains(first_field, "/Submit)"));
}

std::string_view exemption(const Settings& settings, const Envelope& envelope) {
  if (!envelope.login.empty()) return "authenticated";
  const auto& address = envelope.client.address;
  if (address && std::ranges::any_of(settings.trusted_networks,
                                     [&](const Network& network) { return network.contains(*address); })) {
    return "trusted_networks";
  }
  if (!settings.allowed_senders.empty() &&
      is_listed(patterns_for(envelope.sender), settings.allowed_senders)) {
    return "allowed_senders";
  }
  return {};
}

void Recipients::add(const Settings& settings, std::string_view recipient) {
  const Patterns patterns = patterns_for(recipient);
  forbid_reject_ = forbid_reject_ || is_listed(patterns, settings.never_reject);
  const Thresholds own = thresholds_for(settings, patterns);
  const Thresholds others = thresholds_.value_or(own);
  thresholds_ = {std::max(own.tag, others.tag), std::max(own.quarantine, others.quarantine),
                 std::max(own.reject, others.reject)};
}

Thresholds Recipients::thresholds(const Settings& settings) const {
  return thresholds_.value_or(site_thresholds(settings));
}

}  // namespace nbmilter
