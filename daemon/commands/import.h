// The half of `train` that brings mail into the store.
#pragma once

#include <string>

#include "config/settings.h"
#include "core/store/database.h"
#include "daemon/commands/mail_arguments.h"

namespace nbmilter {

// It must not move once its arguments are declared.
class Import {
 public:
  void declare(Arguments& arguments);

  bool names_mail() const { return !mail_.empty() || !mail_root_.empty() || dovecot_; }
  bool is_dry_run() const { return dry_run_; }

  // All or nothing, but for files that cannot be read. Returns the exit status that those call for.
  // A timer reads only what is new in the mailboxes, and may find nothing.
  int run(const Settings& settings, Database& store, bool is_timer) const;

 private:
  MailArguments mail_;
  std::string mail_root_;
  bool dovecot_ = false;
  bool dry_run_ = false;
};

}  // namespace nbmilter
