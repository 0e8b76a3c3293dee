// What a verifier such as OpenDKIM wrote into an Authentication-Results field (RFC 8601).
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

// All three are in lower case.
struct AuthenticationResult {
  std::string method;  // "dkim", "spf" or "dmarc"
  std::string result;  // such as "pass"
  std::string domain;  // the signer's, the envelope sender's or From's; empty if the verifier named none

  bool operator==(const AuthenticationResult&) const = default;
};

class AuthenticationResults {
 public:
  // Takes the results in the field's value if one of `servers` wrote it, and tells whether one did.
  // Verifiers add their fields at the top, so of each method only the first field's results count.
  bool read(std::string_view field, std::span<const std::string> servers);
  // Leaves out other methods, repeats, and all past the first dozen.
  void add(std::string_view method, std::string_view result, std::string_view domain);

  const std::vector<AuthenticationResult>& all() const { return results_; }
  bool operator==(const AuthenticationResults&) const = default;

 private:
  std::vector<AuthenticationResult> results_;
};

}  // namespace nbmilter
