// From one file to its messages.
#pragma once

#include <functional>

#include "core/mailbox/file_start.h"
#include "core/mailbox/file_stream.h"
#include "core/mailbox/mail_files.h"
#include "core/mailbox/message_receiver.h"

namespace nbmilter {

using Deliver = std::function<void(Mail)>;
// Writes down what was wrong with a file, or left out of it. Empty if nothing was.
using Note = std::function<void(ReadSummary&)>;

// One file, opened and recognised. `file` must outlive it.
class OpenFile {
 public:
  explicit OpenFile(const MailFile& file);

  bool may_hold_much_mail() const;
  // Call it once. A message that an error cut short is dropped.
  Note read(const MailInput& input, const SiteMarks& marks, const Deliver& deliver);

 private:
  bool is_mail() const;
  std::string_view pass_messages(MessageReceiver& receiver);
  bool pass_bytes(const std::function<void(std::string_view)>& take);

  const MailFile& file_;
  FileStream stream_;
  FileStart start_;
};

// The same for MailInput::Kind::fetched.
Note read_fetched(const MailFile& file, const MailInput& input, const SiteMarks& marks,
                  const Deliver& deliver);

}  // namespace nbmilter
