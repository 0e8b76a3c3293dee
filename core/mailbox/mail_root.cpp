#include "core/mailbox/mail_root.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "core/mailbox/file_stream.h"
#include "core/mailbox/folder_roles.h"
#include "core/os/files.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;

bool is_maildir(const fs::path& folder) {
  std::error_code unreadable;
  return fs::is_directory(fs::symlink_status(folder / "cur", unreadable));
}

std::string user_of(fs::path mailbox) {
  const std::string last = lower_case(mailbox.filename().string());
  if (last == "maildir" || last == ".maildir" || last == "mail") mailbox = mailbox.parent_path();
  std::string name = mailbox.filename();
  const std::string domain = mailbox.parent_path().filename();
  const bool is_in_domain = name.find('@') == std::string::npos && domain.find('.') != std::string::npos;
  return is_in_domain ? name + '@' + domain : name;
}

std::optional<Label> label_of(FolderRole role) {
  if (role == FolderRole::junk) return Label::spam;
  if (role == FolderRole::inbox || role == FolderRole::archive) return Label::ham;
  return std::nullopt;
}

class Walk {
 public:
  Walk(const FolderNames& names, std::vector<std::string>& errors) : names_(names), errors_(errors) {}

  void add_mailboxes(std::vector<fs::path>& found, const fs::path& folder) {
    if (is_maildir(folder) || is_maildir(folder / "INBOX")) {
      found.push_back(folder);
      return;
    }
    for (const fs::path& child : list(folder, fs::file_type::directory)) add_mailboxes(found, child);
  }

  // Folders lie side by side as ".Archive.2026", or nested as "Archive/2026".
  void add_folders(Mailbox& mailbox, const fs::path& folder, const std::string& name) {
    if (is_maildir(folder)) mailbox.folders.push_back(sorted_folder(folder, name.empty() ? "INBOX" : name));
    for (const fs::path& child : list(folder, fs::file_type::directory)) {
      const std::string level = child.filename();
      if (level == "cur" || level == "new" || level == "tmp") continue;
      const std::string above = name.empty() ? "" : name + '/';
      add_folders(mailbox, child, above + decoded_folder_name(level.substr(level.starts_with('.') ? 1 : 0)));
    }
  }

 private:
  SortedFolder sorted_folder(const fs::path& path, const std::string& name) {
    SortedFolder folder{name, label_of(role_of_folder(name, names_)), {}};
    if (!folder.label) return folder;
    for (const char* half : {"cur", "new"}) {
      for (const fs::path& file : list(path / half, fs::file_type::regular)) {
        const std::string file_name = file.filename();
        std::string_view flags = file_name;
        const std::string_view unique = take_until(flags, ':');
        const bool is_read = flags.find('S') != std::string_view::npos;
        if (file_name.starts_with('.') || flags.find_first_of("DT") != std::string_view::npos) continue;
        if (!is_read && folder.label == Label::ham) continue;
        const std::string key = fmt::format("{}/{}/{}/{}", name, name_of(*folder.label), unique, is_read);
        folder.files.push_back({file, is_read, XXH3_64bits(key.data(), key.size())});
      }
    }
    return folder;
  }

  // Sorted. The tree is in use, so what has vanished is no error.
  std::vector<fs::path> list(const fs::path& folder, fs::file_type type) {
    std::vector<fs::path> found;
    std::error_code error;
    if (fs::is_symlink(folder, error)) return found;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      std::error_code gone;
      const bool fits =
          type == fs::file_type::directory ? entry->is_directory(gone) : entry->is_regular_file(gone);
      if (fits && !entry->is_symlink(gone)) found.push_back(entry->path());
    }
    if (error && error != std::errc::no_such_file_or_directory) {
      errors_.push_back(fmt::format("cannot list {}: {}", folder.string(), error.message()));
    }
    std::ranges::sort(found);
    return found;
  }

  const FolderNames& names_;
  std::vector<std::string>& errors_;
};

}  // namespace

std::vector<fs::path> find_mailboxes(const fs::path& root, std::vector<std::string>& errors) {
  open_file(root, O_RDONLY | O_DIRECTORY);
  std::vector<fs::path> found;
  Walk({}, errors).add_mailboxes(found, fs::canonical(root));
  return found;
}

Mailbox list_mailbox(const fs::path& path, const FolderNames& names, std::vector<std::string>& errors) {
  Mailbox mailbox{path, user_of(path), {}};
  Walk(names, errors).add_folders(mailbox, path, "");
  return mailbox;
}

bool is_unreviewed_verdict(const SortedFile& file) {
  if (file.is_read) return false;
  FileStream stream(file.path, false);
  // The header's name is a setting, and other filters use the same one, so its value has to tell.
  std::string start(stream.next_block());
  start += stream.next_block();
  for (std::string_view text = start; !text.empty();) {
    std::string_view line = take_until(text, '\n');
    if (line.empty() || line == "\r") break;
    take_until(line, ':');
    if (trim(line).starts_with("Yes, score=") && line.find(" probability=") != std::string_view::npos)
      return true;
  }
  return false;
}

}  // namespace nbmilter
