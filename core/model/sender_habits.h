#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/classifiers/corpus.h"
#include "core/mail/message.h"

namespace nbmilter {

// How the site's ham arrives, which is what a forgery departs from. It is a view of a part of the model.
class SenderHabits {
 public:
  // Ascending hashes.
  static std::vector<uint64_t> learn(const Corpus& corpus);

  SenderHabits() = default;
  explicit SenderHabits(std::span<const uint64_t> learned) : hashes_(learned) {}

  // Whether ham from the domain is verified as a rule.
  bool normally_passes(std::string_view domain) const;
  // Whether ham has come through the message's mailing list. Anyone can claim that.
  bool knows_list_of(const Message& message) const;
  // Whether unverified ham of the message's list, or else of its From domain, has come from the same client's
  // domain or network.
  bool knows_route_of(const Message& message) const;

 private:
  std::span<const uint64_t> hashes_;
};

}  // namespace nbmilter
