#pragma once

#include "core/mailbox/mailboxes.h"

namespace nbmilter {

// Every user's mail, through the doveadm on the PATH, in whatever form Dovecot stores it.
class Dovecot : public Mailboxes {
 public:
  std::vector<std::string> find(ReadSummary& summary) const override;
  Mailbox list(const std::string& name, const FolderNames& names, ReadSummary& summary) const override;
  std::vector<MailInput> inputs(const Mailbox& mailbox, const Folder& folder,
                                std::span<const FiledMessage* const> messages) const override;
};

}  // namespace nbmilter
