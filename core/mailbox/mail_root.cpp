#include "core/mailbox/mail_root.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "core/failure.h"
#include "core/mailbox/unread_forms.h"
#include "core/os/files.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;

// A symbolic link is not followed.
bool is_real_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(fs::symlink_status(path, unreadable));
}

bool is_real_maildir(const fs::path& folder) {
  return is_real_folder(folder / "cur");
}

// Such as the "Maildir" in a user's home.
bool is_usual_top_name(const fs::path& folder) {
  const std::string name = lower_case(folder.filename().string());
  return name == "maildir" || name == ".maildir" || name == "mail" || name == ".mail";
}

std::string user_of(const fs::path& mailbox) {
  const fs::path home = is_usual_top_name(mailbox) ? mailbox.parent_path() : mailbox;
  std::string name = home.filename();
  const std::string domain = home.parent_path().filename();
  const bool is_in_domain = !name.contains('@') && domain.contains('.');
  return is_in_domain ? name + '@' + domain : name;
}

// Folders lie side by side as ".Archive.2026", or nested as "Archive/2026".
std::string folder_name(const fs::path& below_mailbox) {
  std::string name;
  for (const std::string level : below_mailbox) {
    if (!name.empty()) name += '/';
    name += decoded_folder_name(level.substr(level.starts_with('.') ? 1 : 0));
  }
  return name.empty() ? "INBOX" : name;
}

// With Dovecot's DIRNAME, each folder keeps its Maildir in a subfolder of that one name.
bool share_a_dirname(const std::vector<fs::path>& maildirs) {
  const auto ends_alike = [&](const fs::path& path) {
    return path.filename() == maildirs.front().filename();
  };
  return !maildirs.empty() && std::ranges::all_of(maildirs, ends_alike) &&
         (maildirs.size() > 1 || maildirs.front().has_parent_path());
}

class Walk {
 public:
  explicit Walk(ReadSummary& summary) : summary_(summary) {}

  void add_mailboxes(std::vector<std::string>& found, const fs::path& folder) {
    if (is_real_folder(folder / "mailboxes/INBOX/dbox-Mails")) {
      summary_.unread[kDboxAdvice].push_back(folder);
      return;
    }
    const auto children =
        is_real_maildir(folder) ? std::vector<fs::path>() : list(folder, fs::file_type::directory);
    if (is_real_maildir(folder) || are_one_users_folders(children)) {
      found.push_back(folder);
      return;
    }
    for (const fs::path& child : children) add_mailboxes(found, child);
  }

  // As paths below `mailbox`.
  void add_maildirs(std::vector<fs::path>& found, const fs::path& mailbox, const fs::path& below) {
    if (is_real_maildir(mailbox / below)) found.push_back(below);
    for (const fs::path& child : list(mailbox / below, fs::file_type::directory)) {
      const fs::path level = child.filename();
      if (level != "cur" && level != "new" && level != "tmp") add_maildirs(found, mailbox, below / level);
    }
  }

  std::vector<FiledMessage> messages_in(const fs::path& maildir) {
    const MaildirFlags flags(maildir);
    std::vector<FiledMessage> messages;
    for (const char* half : {"cur", "new"}) {
      for (const fs::path& file : list(maildir / half, fs::file_type::regular)) {
        const std::string name = file.filename();
        if (!name.starts_with('.'))
          messages.push_back({file, name.substr(0, name.find(':')), flags.of(name)});
      }
    }
    return messages;
  }

 private:
  // The inbox may be one of them, or lie elsewhere. They could also be users, such as "archive" and "spam",
  // but users' names are in lower case and start with no dot.
  bool are_one_users_folders(const std::vector<fs::path>& children) {
    const auto may_be_user = [](const fs::path& child) {
      return is_lower(child.filename().native().front());
    };
    const bool may_hold_users = std::ranges::any_of(children, may_be_user);
    const bool may_be_home = std::ranges::any_of(children, is_usual_top_name);
    size_t with_usual_names = 0;
    for (const fs::path& child : children) {
      if (may_be_user(child) || is_usual_top_name(child)) continue;
      const bool is_dotted = child.filename().native().front() == '.';
      const FolderRole role = role_of_folder(folder_name(child.filename()), {});
      // A stray Maildir in a home or a domain must not hide those beside it.
      if (role != FolderRole::inbox && may_be_home && is_real_maildir(child)) continue;
      if (is_dotted && !may_hold_users && is_real_maildir(child)) return true;
      if (role == FolderRole::other) continue;
      if (!is_real_maildir(child) &&
          std::ranges::none_of(list(child, fs::file_type::directory), is_real_maildir))
        continue;
      if (is_dotted || role == FolderRole::inbox || ++with_usual_names > 1) return true;
    }
    return false;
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
      summary_.errors.push_back(fmt::format("cannot list {}: {}", folder.string(), error.message()));
    }
    std::ranges::sort(found, {}, &fs::path::native);
    return found;
  }

  ReadSummary& summary_;
};

}  // namespace

std::vector<std::string> MailRoot::find(ReadSummary& summary) const {
  open_file(root_, O_RDONLY | O_DIRECTORY);
  std::vector<std::string> found;
  Walk(summary).add_mailboxes(found, fs::canonical(root_));
  if (found.empty() && summary.errors.empty() && summary.unread.empty()) {
    throw Failure(EX_NOINPUT,
                  fmt::format("there is no Maildir under {}; for Dovecot's other formats use --dovecot",
                              root_.string()));
  }
  return found;
}

Mailbox MailRoot::list(const std::string& name, const FolderNames& names, ReadSummary& summary) const {
  const fs::path path = name;
  Walk walk(summary);
  std::vector<fs::path> maildirs;
  walk.add_maildirs(maildirs, path, "");
  const bool has_dirname = share_a_dirname(maildirs);
  Mailbox mailbox{user_of(path), {}};
  for (const fs::path& maildir : maildirs) {
    const std::string folder = folder_name(has_dirname ? maildir.parent_path() : maildir);
    mailbox.folders.push_back(
        {folder, role_in_mailbox(mailbox.user, folder, names), walk.messages_in(path / maildir)});
  }
  return mailbox;
}

std::vector<MailInput> MailRoot::inputs(const Mailbox& /*mailbox*/, const Folder& /*folder*/,
                                        std::span<const FiledMessage* const> messages) const {
  std::vector<MailInput> inputs;
  inputs.reserve(messages.size());
  for (const FiledMessage* message : messages) {
    inputs.push_back({MailInput::Kind::maildir_entry, message->source, std::nullopt});
  }
  return inputs;
}

}  // namespace nbmilter
