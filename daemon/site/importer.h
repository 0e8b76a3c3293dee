#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "config/settings.h"
#include "core/mailbox/mailboxes.h"
#include "daemon/site/importing.h"
#include "daemon/site/sent_mail.h"

namespace nbmilter {

// What became of some messages. Each is in one count; the rest of `messages` was left out.
struct Tally {
  Tally& operator+=(const Tally& more);
  size_t left_out() const { return messages - new_ham - new_spam - known - copies - own_verdicts; }

  size_t messages = 0;
  size_t new_ham = 0;
  size_t new_spam = 0;
  size_t known = 0;         // in the store before this import, or passed over as read before
  size_t copies = 0;        // of another message in this import
  size_t own_verdicts = 0;  // that no one has reviewed
};

struct FolderTally {
  std::string name;
  FolderRole role = FolderRole::other;
  Tally tally;
};

struct UserTally {
  std::string user;
  std::vector<FolderTally> folders;
};

// The messages that an import met more than once, without the first time.
struct Copies {
  size_t count = 0;
  size_t with_both_labels = 0;
};

// One import, inside the caller's transaction.
class Importer {
 public:
  enum class Reading : uint8_t { everything, only_new_mail };

  // Calls `count` after each message that it has recorded.
  Importer(Database& store, const Settings& settings, std::function<void()> count);

  ReadSummary add_named_mail(std::vector<MailInput> inputs);
  // Notes in the store what it has read, so that a timer does not bring back what retention removes.
  ReadSummary add_mailboxes(const Mailboxes& mailboxes, Reading reading);
  // For a caller that has no transaction open any more.
  void commit_each_mailbox() { commits_each_mailbox_ = true; }

  // Without the copies.
  const Intake& intake() const { return intake_; }
  const Copies& copies() const { return copies_; }
  const std::vector<UserTally>& users() const { return users_; }

 private:
  void add_mailbox(const Mailboxes& mailboxes, const std::string& name, Reading reading,
                   SentMailReader& sent_mail, ReadSummary& summary);
  Tally take(const Lesson& lesson);

  Database& store_;
  const Settings& settings_;
  std::function<void()> count_;
  Teacher postmaster_;
  bool commits_each_mailbox_ = false;
  std::unordered_map<std::string, Label> labels_by_id_;
  Intake intake_;
  Copies copies_;
  std::vector<UserTally> users_;
};

}  // namespace nbmilter
