// Finds the files behind what users name.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/mailbox/mail_reader.h"

namespace nbmilter {

struct MailFile {
  enum class Kind : uint8_t {
    message,         // one message, whatever it holds
    maildir_entry,   // one message, or not mail
    unknown,         // a message, an mbox, or not mail
    pipe,            // the same, but it can be opened only once
    standard_input,  // the same, and any header will do
    fetched,         // no file: its input fetches the messages
  };

  std::string path;
  Kind kind = Kind::unknown;
  size_t input = 0;
  std::optional<Label> label;
  bool is_in_folder = false;  // as against named itself
};

// In input order, a folder's files by name. What cannot be listed or is no file is added to `summary`.
// Throws Failure on a missing input or a malformed index.
std::vector<MailFile> list_mail_files(std::span<const MailInput> inputs, ReadSummary& summary);

// The folder that holds a message file, a Maildir's cur and new counting as the Maildir.
std::string_view folder_of(std::string_view file);

}  // namespace nbmilter
