#include "daemon/milter/envelope.h"

#include <algorithm>
#include <string>

#include "core/mail/address_patterns.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

Thresholds site_thresholds(const Settings& settings) {
  return {settings.threshold, settings.quarantine_threshold, settings.reject_threshold};
}

Thresholds thresholds_for(const Settings& settings, const AddressPatterns& patterns) {
  Thresholds thresholds = site_thresholds(settings);
  for (const std::string& pattern : patterns.all()) {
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
  return port == 0 || (first_field.starts_with("Received:") && first_field.contains("/Submit)"));
}

std::string_view exemption(const Settings& settings, const Envelope& envelope) {
  if (!envelope.login.empty()) return "authenticated";
  const auto& address = envelope.client.address;
  if (address && Network{*address}.is_within(settings.trusted_networks)) return "trusted_networks";
  if (!settings.allowed_senders.empty() && AddressPatterns(envelope.sender).is_in(settings.allowed_senders)) {
    return "allowed_senders";
  }
  return {};
}

void Recipients::add(const Settings& settings, std::string_view recipient) {
  const AddressPatterns patterns(recipient);
  if (patterns.is_in(settings.spam_traps)) {
    has_trap_ = true;
    return;
  }
  people_.emplace_back(recipient);
  forbid_reject_ = forbid_reject_ || patterns.is_in(settings.never_reject);
  const Thresholds own = thresholds_for(settings, patterns);
  const Thresholds others = thresholds_.value_or(own);
  thresholds_ = {std::max(own.tag, others.tag), std::max(own.quarantine, others.quarantine),
                 std::max(own.reject, others.reject)};
}

Thresholds Recipients::thresholds(const Settings& settings) const {
  return thresholds_.value_or(site_thresholds(settings));
}

}  // namespace nbmilter
