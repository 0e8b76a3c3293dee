// What the settings say about a message's client, sender and recipients.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "config/settings.h"

namespace nbmilter {

struct Client {
  std::optional<IpAddress> address;
  uint16_t port = 0;

  // Mail handed over by the sendmail command has no remote client to refuse, so a reject would bounce it.
  // `first_field` is the top of its header, as "Name: value".
  bool is_local_submission(std::string_view first_field = {}) const;
};

struct Envelope {
  Client client;
  std::string_view sender;  // as in MAIL FROM
  bool authenticated = false;
};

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
  // `recipient` is as in RCPT TO.
  void add(const Settings& settings, std::string_view recipient);

  Thresholds thresholds(const Settings& settings) const;
  bool forbid_reject() const { return forbid_reject_; }

 private:
  std::optional<Thresholds> thresholds_;
  bool forbid_reject_ = false;
};

}  // namespace nbmilter
