// Finds what users have sorted in a tree of Maildirs. It only reads, and follows no link below the root,
// since a user could point one at another's mail.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/mail/label.h"
#include "core/mailbox/folder_roles.h"

namespace nbmilter {

struct SortedFile {
  std::string path;
  bool is_read = false;
  uint64_t key = 0;  // survives a change of flags, except of the one for "read"
};

struct SortedFolder {
  std::string name;
  std::optional<Label> label;     // none for a folder that teaches nothing
  std::vector<SortedFile> files;  // without deleted mail, drafts and unread ham
};

struct Mailbox {
  std::filesystem::path path;
  std::string user;  // "ann@example.org" for example.org/ann/Maildir
  std::vector<SortedFolder> folders;
};

// Both add a line to `errors` for each folder that could not be listed.
std::vector<std::filesystem::path> find_mailboxes(const std::filesystem::path& root,
                                                  std::vector<std::string>& errors);
Mailbox list_mailbox(const std::filesystem::path& path, const FolderNames& names,
                     std::vector<std::string>& errors);

// Whether nbmilter called this message spam and no one has looked at it since.
bool is_unreviewed_verdict(const SortedFile& file);

}  // namespace nbmilter
