// What the settings say about a message's client, sender and recipients.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"

namespace nbmilter {

// Several times the longest that Postfix or Sendmail makes.
inline constexpr size_t kMaxQueueIdBytes = 64;

struct Client {
  std::optional<IpAddress> address;
  uint16_t port = 0;
  std::string name = {};  // as the MTA looked it up; without one, "unknown" or the address in brackets
  std::string helo = {};

  // Mail handed over by the sendmail command has no remote client to refuse, so a reject would bounce it.
  // `first_field` is the top of its header, as "Name: value".
  bool is_local_submission(std::string_view first_field = {}) const;
};

// What the MTA says of a message. Its addresses are as `address_in_path` gives them.
struct Envelope {
  Client client;
  std::string sender = {};                   // empty for a bounce
  std::string login = {};                    // empty unless the client has logged in
  std::vector<std::string> recipients = {};  // before aliases
  std::string queue_id = {};                 // known only at the end of the message
};

// The address in the argument of MAIL FROM or RCPT TO, without its brackets or a source route.
std::string_view address_in_path(std::string_view path);

// Why the message is not scored, as the log names it; empty if it is.
std::string_view exemption(const Settings& settings, const Envelope& envelope);

struct Thresholds {
  double tag = 0;
  double quarantine = 0;
  double reject = 0;
};

// The most lenient terms of all the recipients so far.
class Recipients {
 public:
  void add(const Settings& settings, std::string_view recipient);

  Thresholds thresholds(const Settings& settings) const;
  bool forbid_reject() const { return forbid_reject_; }
  bool has_trap() const { return has_trap_; }
  // All but the spam traps.
  const std::vector<std::string>& people() const { return people_; }

 private:
  std::optional<Thresholds> thresholds_;
  bool forbid_reject_ = false;
  bool has_trap_ = false;
  std::vector<std::string> people_;
};

}  // namespace nbmilter
