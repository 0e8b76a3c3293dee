#pragma once

#include <cstdint>
#include <type_traits>

#include "core/judge/likeness.h"
#include "core/mail/author.h"
#include "core/mail/label.h"

namespace nbmilter {

// Who sent a message and what it says, as hashes. It is stored as it lies in memory (docs/formats.md).
struct Fingerprint {
  // Enough to look reports up by. The links and the network cost more, and most messages match no report.
  static Fingerprint outline_of(const Message& message, const Author& author);
  void complete(const Message& message);

  // Whether a report of the message with this fingerprint, as that label, speaks for `later` too.
  bool covers_sender_of(const Fingerprint& later, Label label) const;
  bool covers_copy(const Fingerprint& later, Label label) const;
  bool shares_network_with(const Fingerprint& other) const;

  Likeness likeness;
  uint64_t author = 0;    // 0 for no From
  uint64_t domain = 0;    // the author's
  uint32_t links = 0;     // the set of domains that the links lead to
  uint32_t network = 0;   // the client's; 0 if the arrival is not known
  uint32_t provider = 0;  // the domain of the client's name, with its wider network; 0 if it has no name
  uint32_t is_verified = 0;
};

static_assert(std::has_unique_object_representations_v<Fingerprint>);

}  // namespace nbmilter
