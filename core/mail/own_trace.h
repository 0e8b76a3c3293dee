#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// The host in a Received field that Postfix or Sendmail wrote; empty for another program's.
std::string_view receiving_host(std::string_view received);
// Whether an LMTP server or Amavis wrote it.
bool is_delivery_or_filter_hop(std::string_view received);

// Picks out the fields that the site's MTA writes after the milter has run. A stored message does not say
// which Received fields are the site's, so this takes each one that Postfix, Sendmail or an LMTP server could
// have written, down to the first that another program wrote. To take too many is safe: they are then left
// out on the wire too. Ids rest on this rule, so a change to it needs a migration.
class OwnTrace {
 public:
  // Call it for the fields of one header in their order. `name` is in lower case.
  bool includes(std::string_view name, std::string_view value);

 private:
  bool is_filled_in_by_sendmail(std::string_view name, std::string_view value) const;

  bool has_ended_ = false;
  std::string sendmail_received_;  // while only Sendmail's additions have come after it
};

}  // namespace nbmilter
