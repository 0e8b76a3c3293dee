#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/mail/arrival.h"

namespace nbmilter {

// Finds the arrival of a stored message: in the daemon's field, or else in what the site's MTA and verifier
// wrote. Only the names in `servers` tell those from a sender's, so with none nothing is recovered.
class StoredArrival {
 public:
  explicit StoredArrival(std::span<const std::string> servers) : servers_(servers) {}

  // Call it for the fields of the header in their order. `name` is in lower case.
  void note(std::string_view name, std::string_view value);
  std::optional<Arrival> finish();

 private:
  void note_received(std::string_view value);

  std::span<const std::string> servers_;
  std::optional<Arrival> written_;
  Arrival recovered_;
  bool has_left_site_ = false;  // the Received fields from here on are not the site's
  bool is_submitted_ = false;   // by a client that had logged in
  bool is_signed_ = false;
  std::string from_domain_;
};

// Whether `domain` has the same registered domain as one of `hosts`.
bool shares_domain(std::string_view domain, std::span<const std::string> hosts);

}  // namespace nbmilter
