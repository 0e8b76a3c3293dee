#pragma once

#include <filesystem>
#include <utility>

#include "core/mailbox/mailboxes.h"

namespace nbmilter {

// The Maildirs in a tree. It follows no link below the root, since a user could point one at another's mail.
// The user of example.org/ann/Maildir is "ann@example.org".
class MailRoot : public Mailboxes {
 public:
  explicit MailRoot(std::filesystem::path root) : root_(std::move(root)) {}

  std::vector<std::string> find(ReadSummary& summary) const override;
  Mailbox list(const std::string& name, const FolderNames& names, ReadSummary& summary) const override;
  std::vector<MailInput> inputs(const Mailbox& mailbox, const Folder& folder,
                                std::span<const FiledMessage* const> messages) const override;

 private:
  std::filesystem::path root_;
};

}  // namespace nbmilter
