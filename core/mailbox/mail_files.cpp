#include "core/mailbox/mail_files.h"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <set>
#include <system_error>

#include "core/mailbox/file_stream.h"
#include "core/mailbox/flags.h"
#include "core/mailbox/index_file.h"
#include "core/os/files.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

using FileId = std::pair<dev_t, ino_t>;

FileId id_of(const struct stat& status) {
  return {status.st_dev, status.st_ino};
}

std::string joined(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!path.empty() && !path.ends_with('/')) path += '/';
  return path += name;
}

bool is_maildir_half(std::string_view folder) {
  const std::string_view name = folder.substr(folder.rfind('/') + 1);
  return name == "cur" || name == "new";
}

bool is_folder(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_directory(path, unreadable);
}

bool is_maildir(const std::string& folder) {
  return is_folder(joined(folder, "cur")) ||
         (is_folder(joined(folder, "new")) && is_folder(joined(folder, "tmp")));
}

// A folder or an mbox named like Junk or Trash, but no message that is saved as "spam.eml".
bool holds_unwanted_mail(std::string_view path, const struct stat& status, const FolderNames& names) {
  if (!S_ISDIR(status.st_mode)) {
    for (const std::string_view ending : {".gz", ".zst", ".lz4", ".bz2", ".xz", ".mbox", ".mbx"}) {
      if (path.ends_with(ending)) path.remove_suffix(ending.size());
    }
    std::string_view name = path.substr(path.rfind('/') + 1);
    if (name.starts_with("INBOX.")) take_until(name, '.');
    if (name.contains('.')) return false;
  }
  return is_junk_or_trash(role_of_folder(path, names));
}

class Lister {
 public:
  Lister(std::span<const MailInput> inputs, ReadSummary& summary) : inputs_(inputs), summary_(summary) {
    for (const MailInput& input : inputs) {
      if (input.kind == MailInput::Kind::path && input.label) labelled_.insert(id_of(status_of(input.path)));
    }
  }

  std::vector<MailFile> list() {
    for (; input_ < inputs_.size(); ++input_) {
      const MailInput& input = inputs_[input_];
      switch (input.kind) {
        case MailInput::Kind::path:
          add_named(input.path);
          break;
        case MailInput::Kind::maildir_entry:
          add_file(input.path, MailFile::Kind::maildir_entry);
          break;
        case MailInput::Kind::fetched:
          add_file(input.path, MailFile::Kind::fetched);
          break;
        case MailInput::Kind::index:
          add_index(input.path);
          break;
        case MailInput::Kind::standard_input:
          add_file(std::string(kStandardInputName), MailFile::Kind::standard_input);
          break;
      }
    }
    return std::move(files_);
  }

 private:
  void add_file(std::string path, MailFile::Kind kind, bool is_in_folder = false) {
    files_.push_back({std::move(path), kind, input_, inputs_[input_].label, is_in_folder});
  }

  void add_named(const std::filesystem::path& path) {
    const struct stat status = status_of(path);
    if (!S_ISDIR(status.st_mode)) {
      add_file(path, S_ISREG(status.st_mode) ? MailFile::Kind::unknown : MailFile::Kind::pipe);
      return;
    }
    walked_ = {id_of(status)};
    std::string folder = path;
    while (folder.size() > 1 && folder.ends_with('/')) folder.pop_back();
    named_size_ = folder.size();
    add_folder(folder, is_maildir_half(folder) && is_maildir(joined(folder, "..")));
  }

  void add_index(const std::filesystem::path& path) {
    // A pipe has no folder, so its paths start at the working one.
    const std::string folder = S_ISREG(status_of(path).st_mode) ? path.parent_path() : "";
    const std::string text = read_file(path);
    for (const auto& [label, file] : parse_index(text, path)) {
      files_.push_back(
          {joined(file.starts_with('/') ? "" : folder, file), MailFile::Kind::message, input_, label});
    }
  }

  void add_folder(const std::string& folder, bool holds_maildir_entries) {
    const bool maildir = is_maildir(folder);
    const auto kind = holds_maildir_entries ? MailFile::Kind::maildir_entry : MailFile::Kind::unknown;
    const MailInput& input = inputs_[input_];
    std::optional<MaildirFlags> ham_flags;
    if (holds_maildir_entries && input.label == Label::ham) ham_flags.emplace(joined(folder, ".."));
    for (const auto& [name, type] : entries_of(folder)) {
      if (name == "." || name == ".." || (maildir && name == "tmp")) continue;
      std::string path = joined(folder, name);
      // Plain files skip the stat call where they can. Opening a broken link reports it.
      struct stat status{};
      const bool needs_status = type != DT_REG || (!holds_maildir_entries && !labelled_.empty());
      const bool has_status = needs_status && stat(path.c_str(), &status) == 0;
      if (has_status && labelled_.contains(id_of(status))) continue;
      if (has_status && input.label == Label::ham &&
          holds_unwanted_mail(std::string_view(path).substr(named_size_), status, input.folders)) {
        summary_.not_ham.push_back(path);
      } else if (ham_flags && ham_flags->of(name).is_junk) {
        ++summary_.marked_not_ham;
      } else if (!has_status || S_ISREG(status.st_mode)) {
        add_file(std::move(path), kind, true);
      } else if (!S_ISDIR(status.st_mode)) {
        summary_.not_mail.push_back(path);
      } else if (walked_.insert(id_of(status)).second) {
        add_folder(path, maildir && is_maildir_half(name));
      }
    }
  }

  // Names and d_type values, sorted.
  std::vector<std::pair<std::string, unsigned char>> entries_of(const std::string& folder) {
    std::vector<std::pair<std::string, unsigned char>> entries;
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    while (listing) {
      errno = 0;
      const dirent* entry = readdir(listing.get());
      if (entry == nullptr) break;
      entries.emplace_back(entry->d_name, entry->d_type);
    }
    if (const int cause = errno; cause != 0) {
      summary_.errors.push_back(
          fmt::format("cannot list {}: {}", folder, std::generic_category().message(cause)));
    }
    std::ranges::sort(entries);
    return entries;
  }

  std::span<const MailInput> inputs_;
  ReadSummary& summary_;
  size_t input_ = 0;
  size_t named_size_ = 0;  // of the path of the folder that was named
  // What is named with a label of its own is no part of the folder around it: --ham mail --spam mail/.Junk
  std::set<FileId> labelled_;
  std::set<FileId> walked_;
  std::vector<MailFile> files_;
};

std::string_view parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : path.substr(0, std::max<size_t>(slash, 1));
}

}  // namespace

std::vector<MailFile> list_mail_files(std::span<const MailInput> inputs, ReadSummary& summary) {
  return Lister(inputs, summary).list();
}

std::string_view folder_of(std::string_view file) {
  const std::string_view folder = parent_of(file);
  return is_maildir_half(folder) ? parent_of(folder) : folder;
}

}  // namespace nbmilter
