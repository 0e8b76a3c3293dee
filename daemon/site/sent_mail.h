#pragma once

#include "config/settings.h"
#include "core/mailbox/mailboxes.h"
#include "core/store/database.h"

namespace nbmilter {

// Makes correspondents of those that a mailbox's Sent folders show its user writing to. It reads each message
// only once, and runs in the caller's transaction.
class SentMailReader {
 public:
  SentMailReader(Database& store, const Settings& settings);

  ReadSummary read(const Mailboxes& mailboxes, const std::string& name, const Mailbox& mailbox);

 private:
  Database& store_;
  const Settings& settings_;
  Knowledge knowledge_;  // tells the spam that a stolen password left there
};

}  // namespace nbmilter
