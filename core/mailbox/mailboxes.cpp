#include "core/mailbox/mailboxes.h"

#include "core/text/ascii.h"

namespace nbmilter {

// Such a user gets what others forward, or is a lone folder that was taken for a user.
FolderRole role_in_mailbox(std::string_view user, std::string_view folder, const FolderNames& names) {
  const FolderRole role = role_of_folder(folder, names);
  const std::string_view name = take_until(user, '@');
  const bool has_several_words = name.find('.', 1) != std::string_view::npos;
  if (role != FolderRole::inbox || has_several_words) return role;
  const FolderRole users_role = role_of_folder(name, names);
  return is_junk_or_trash(users_role) || users_role == FolderRole::sent ? FolderRole::other : role;
}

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
