// What a user, or their mail program, has noted on a message.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

namespace nbmilter {

struct MessageFlags {
  // Takes one of IMAP's flags or keywords, such as \Seen or $Junk.
  void add(std::string_view name);

  bool is_read = false;
  bool is_discarded = false;  // marked deleted, or a draft
  bool is_junk = false;
  bool is_not_junk = false;
};

// Reads the flags in the names of one Maildir's files.
class MaildirFlags {
 public:
  explicit MaildirFlags(const std::filesystem::path& maildir);

  MessageFlags of(std::string_view file_name) const;

 private:
  std::array<std::string, 26> keywords_;  // that the letters a to z stand for
};

}  // namespace nbmilter
