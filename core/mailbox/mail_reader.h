// Turns the paths that users name into records, on all cores.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/mail/label.h"
#include "core/mail/record.h"
#include "core/mail/site_marks.h"

namespace nbmilter {

struct MailInput {
  enum class Kind {
    path,            // a message, an mbox, a Maildir or a folder of those; gzipped or not
    message,         // a file that is one message, whatever it holds
    index,           // lines of "spam PATH" or "ham PATH", each one message
    standard_input,  // `path` is unused
  };

  Kind kind = Kind::path;
  std::filesystem::path path;
  std::optional<Label> label;  // an index gives its own
  bool wants_former_ids = false;
};

struct Mail {
  size_t input = 0;    // which MailInput it came from
  std::string source;  // the file; "FILE:N" for the Nth message of an mbox with several; "-" for stdin
  std::string folder;  // the mbox, Maildir or folder that holds it
  std::optional<Label> label;
  Record record;
  std::string former_id = {};  // in store version 1, if the input wants it
};

struct ReadSummary {
  size_t messages = 0;
  std::vector<std::string> not_mail;  // files that were skipped
  std::vector<std::string> not_ham;   // Junk and Trash folders that were skipped inside a folder of ham
  std::vector<std::string> errors;    // one for each unreadable file, naming it and the cause
};

// Runs on any thread, several at once. What it returns, unless empty, is then run in input order, on the
// calling thread.
using MailWork = std::function<std::function<void()>(Mail)>;

// Holds only a few messages at a time. A missing input or a malformed index throws Failure before any work;
// so, later, does `work`.
ReadSummary read_mail(std::span<const MailInput> inputs, const SiteMarks& marks, const MailWork& work);

}  // namespace nbmilter
