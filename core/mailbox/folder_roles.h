#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

// What counts as Junk and as Trash besides the usual names.
struct FolderNames {
  std::vector<std::string> junk;
  std::vector<std::string> trash;
};

enum class FolderRole : uint8_t { inbox, archive, junk, trash, sent, other };

std::string_view name_of(FolderRole role);

constexpr bool is_junk_or_trash(FolderRole role) {
  return role == FolderRole::junk || role == FolderRole::trash;
}

// A name in IMAP's modified UTF-7, as Dovecot keeps it on disk, in UTF-8. Any other name stays as it is.
std::string decoded_folder_name(std::string_view name);

// What a folder is for, by its name in either form. Levels are separated by "." or "/", and a folder inside
// Junk, Trash, Sent or the archive is part of it.
FolderRole role_of_folder(std::string_view name, const FolderNames& names);

}  // namespace nbmilter
