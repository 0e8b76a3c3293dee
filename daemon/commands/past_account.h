#pragma once

#include "daemon/commands/account.h"
#include "daemon/commands/past_message.h"

namespace nbmilter {

// What `explain` says of a message in the history. The shares are the recorded ones. If its text was kept,
// the clues are those of the same model, or of today's once that is gone. It must not outlive the message.
class PastAccount {
 public:
  PastAccount(const PastMessage& message, const Settings& settings, size_t top);

  Json json() const;
  std::string text() const;

 private:
  const HistoryRow& row_;
  const Settings& settings_;
  Shares shares_;
  std::optional<MessageAccount> account_;
  Judgement today_;  // only with an account
};

}  // namespace nbmilter
