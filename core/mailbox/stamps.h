#pragma once

#include <string>
#include <string_view>

#include "core/mail/mime_walker.h"
#include "core/mailbox/folder_roles.h"

namespace nbmilter {

// Reads, from a header that arrives in pieces, what the receiving side said of the message. A record leaves
// that out, but it decides whether the message is learned.
class Stamps : private MimeHandler {
 public:
  Stamps() = default;
  Stamps(const Stamps&) = delete;

  void feed(std::string_view bytes);
  // Call it once, before the two below.
  void finish() { feed("\n\n"); }

  bool has_own_spam_verdict() const { return has_own_spam_verdict_; }
  // By the labels that Gmail's export gives it.
  bool is_in_junk_or_trash(const FolderNames& names) const;

 private:
  void field(const Entity& entity, std::string_view name, std::string_view value) override;
  void begin_body(const Entity& /*entity*/) override { is_past_header_ = true; }
  void body(const Entity& /*entity*/, std::string_view /*bytes*/) override {}
  void end_body(const Entity& /*entity*/, bool /*has_children*/) override {}

  MimeWalker walker_{*this};
  bool is_past_header_ = false;
  bool has_own_spam_verdict_ = false;
  std::string gmail_labels_;
};

}  // namespace nbmilter
