// Turns the paths that users name into records, on all cores.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/mail/label.h"
#include "core/mail/record.h"
#include "core/mail/site_marks.h"
#include "core/mailbox/folder_roles.h"

namespace nbmilter {

// Takes messages that are in no file, each in pieces.
struct MessageSink {
  std::function<void(std::string_view bytes)> append;
  std::function<void(std::string source)> end_message;
};

struct MailInput {
  enum class Kind : uint8_t {
    path,            // a message, an mbox, a Maildir or a folder of those; compressed or not
    maildir_entry,   // a file that is one message, or not mail
    index,           // lines of "spam PATH" or "ham PATH", each one message
    standard_input,  // `path` is unused
    fetched,         // what `fetch` gives; `path` only names it
  };

  Kind kind = Kind::path;
  std::filesystem::path path;
  std::optional<Label> label;  // an index gives its own
  FolderNames folders = {};    // Junk and Trash are no part of a folder of ham
  bool wants_former_ids = false;
  // Runs on the calling thread. Returns what went wrong, if anything did.
  std::function<std::string(const MessageSink&)> fetch = {};
};

struct Mail {
  size_t input = 0;    // which MailInput it came from
  std::string source;  // the file; "FILE:N" for the Nth message of an mbox with several; "-" for stdin
  std::string folder;  // the mbox, Maildir or folder that holds it
  std::optional<Label> label;
  Record record;
  std::string former_id = {};         // in store version 1, if the input wants it
  bool has_own_spam_verdict = false;  // looked for only where the input has a label
};

struct ReadSummary {
  size_t messages = 0;
  std::vector<std::string> not_mail;  // files that were skipped
  std::vector<std::string> not_ham;   // Junk and Trash folders that were skipped inside a folder of ham
  size_t marked_not_ham = 0;          // messages skipped there for a Gmail label or the keyword $Junk
  // Files of a form that is recognised and not read, by the advice on that form.
  std::map<std::string_view, std::vector<std::string>> unread;
  std::vector<std::string> errors;  // one for each unreadable file, naming it and the cause
  // The inputs of each label that has no message at all. One empty folder among several is no fault.
  std::vector<std::string> without_mail;
};

// Runs on any thread, several at once. What it returns, unless empty, is then run in input order, on the
// calling thread.
using MailWork = std::function<std::function<void()>(Mail)>;

// Holds only a few messages at a time. A missing input or a malformed index throws Failure before any work;
// so, later, does `work`.
ReadSummary read_mail(std::span<const MailInput> inputs, const SiteMarks& marks, const MailWork& work);

}  // namespace nbmilter
