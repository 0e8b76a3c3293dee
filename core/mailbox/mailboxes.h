// The users' mailboxes, as a tree of Maildirs and Dovecot both present them, and what their sorting teaches.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/mailbox/flags.h"
#include "core/mailbox/mail_reader.h"

namespace nbmilter {

struct FiledMessage {
  std::string source;  // as its Mail will give it
  std::string unique;  // survives a change of flags, and a move that Dovecot makes
  MessageFlags flags;
};

struct Folder {
  std::string name;
  FolderRole role = FolderRole::other;
  std::vector<FiledMessage> messages;
  std::string handle = {};  // whatever else its Mailboxes needs to find it again
};

struct Mailbox {
  std::string user;
  std::vector<Folder> folders;
};

// Only reads. What goes wrong for one user is noted in `summary`.
class Mailboxes {
 public:
  virtual ~Mailboxes() = default;

  // A lasting name for each mailbox. Throws Failure if there is none.
  virtual std::vector<std::string> find(ReadSummary& summary) const = 0;
  virtual Mailbox list(const std::string& name, const FolderNames& names, ReadSummary& summary) const = 0;
  // For read_mail, with no label yet.
  virtual std::vector<MailInput> inputs(const Mailbox& mailbox, const Folder& folder,
                                        std::span<const FiledMessage* const> messages) const = 0;
};

// As role_of_folder, except that the inbox of a user with a name like "spam" is no source of ham.
FolderRole role_in_mailbox(std::string_view user, std::string_view folder, const FolderNames& names);

// What the user says of a message by leaving it there, with those flags.
std::optional<Label> label_of(FolderRole role, const MessageFlags& flags);

// Whether the user has dealt with a message, so that label_of holds even if nbmilter called it spam.
bool is_reviewed(FolderRole role, const MessageFlags& flags, bool was_in_junk);

}  // namespace nbmilter
