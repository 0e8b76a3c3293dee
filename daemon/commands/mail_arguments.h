#pragma once

#include <string>
#include <vector>

#include "core/mailbox/mail_reader.h"
#include "daemon/commands/command.h"

namespace nbmilter {

// The arguments that name mail. It must not move once any are declared.
class MailArguments {
 public:
  // PATH...
  void declare_paths(Arguments& arguments);
  // --index FILE
  void declare_index(Arguments& arguments);
  // --ham PATH..., --spam PATH... and --index FILE; with the role "test", --test-ham and so on.
  void declare_labelled(Arguments& arguments, const std::string& role = "");

  bool empty() const { return paths_.empty() && ham_.empty() && spam_.empty() && index_.empty(); }
  // PATHs get `label`. "-" is standard input, and so is no mail at all where PATH is declared.
  std::vector<MailInput> inputs(std::optional<Label> label = std::nullopt,
                                const FolderNames& folders = {}) const;

 private:
  bool takes_paths_ = false;
  std::vector<std::string> paths_;
  std::vector<std::string> ham_;
  std::vector<std::string> spam_;
  std::string index_;
};

}  // namespace nbmilter
