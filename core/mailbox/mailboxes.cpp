#include "core/mailbox/mailboxes.h"

namespace nbmilter {

// Mail programs also set the keywords by themselves. So $NotJunk alone makes nothing ham, and where the
// signs disagree nothing is learned.
std::optional<Label> label_of(FolderRole role, const MessageFlags& flags) {
  if (flags.is_discarded || (flags.is_junk && flags.is_not_junk)) return std::nullopt;
  if (role == FolderRole::junk) return flags.is_not_junk ? std::nullopt : std::optional(Label::spam);
  if (role != FolderRole::inbox && role != FolderRole::archive) return std::nullopt;
  if (flags.is_junk) return Label::spam;
  return flags.is_read ? std::optional(Label::ham) : std::nullopt;
}

bool is_reviewed(FolderRole role, const MessageFlags& flags, bool was_in_junk) {
  if (label_of(role, flags) == Label::spam) return flags.is_read;
  return role == FolderRole::archive || flags.is_not_junk || was_in_junk;
}

}  // namespace nbmilter
