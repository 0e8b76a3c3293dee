#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/store/forgetting.h"
#include "daemon/commands/command.h"

namespace nbmilter {

// The arguments that pick labels by who gave them, and when. It must not move once they are declared.
class LabelArguments {
 public:
  void declare(Arguments& arguments);

  bool empty() const { return users_.empty() && !no_user_ && since_.empty() && until_.empty(); }
  LabelFilter filter() const;

 private:
  // Lists, so that an empty value, as from an unset shell variable, is not taken for no limit.
  std::vector<std::string> users_;
  std::vector<std::string> since_;
  std::vector<std::string> until_;
  bool no_user_ = false;
};

}  // namespace nbmilter
