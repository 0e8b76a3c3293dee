#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/mail/authentication_results.h"
#include "core/mail/ip_address.h"

namespace nbmilter {

// The field in which the daemon writes a message's arrival, so that a stored copy scores alike.
inline constexpr std::string_view kArrivalField = "X-Nbmilter-Arrival";

// Whether a message comes from the domain in its From.
enum class Authorship : uint8_t {
  unchecked,     // no verifier saw it
  verified,      // DMARC passed, or DKIM or SPF did for the same registered domain
  inconclusive,  // the verifier had a passing error, or its results disagree
  unverified,
};

// What the site saw of a message that its sender cannot simply claim. It names no recipient.
struct Arrival {
  // Reads the value of kArrivalField. Takes any text.
  static Arrival parse(std::string_view field);

  // Each takes any text, and keeps it only in a form that is safe in a header.
  void set_client_name(std::string_view name);
  void set_helo(std::string_view name);
  void set_sender(std::string_view address);

  // The value of kArrivalField, folded as milters do it.
  std::string text() const;
  // The client's IPv4 /24 or IPv6 /48, such as "192.0.2.0"; empty without a client.
  std::string network() const;
  // Of a message whose From is in `domain`.
  Authorship authorship(std::string_view domain) const;
  bool has_result(std::string_view method, std::string_view result) const;

  std::optional<IpAddress> client;
  std::string client_name;    // empty unless the MTA confirmed it
  std::string helo;           // a host name, an address in brackets, or "invalid"
  std::string sender_domain;  // of the envelope sender; empty for a bounce
  bool is_checked = false;    // the site has a verifier, so to have no result is not to pass
  AuthenticationResults results;
  bool claims_own_domain = false;  // it came from outside, with one of the site's domains in From

  bool operator==(const Arrival&) const = default;
};

}  // namespace nbmilter
