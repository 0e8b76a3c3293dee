#include "daemon/commands/label_arguments.h"

#include <algorithm>

#include "daemon/console/times.h"

namespace nbmilter {

void LabelArguments::declare(Arguments& arguments) {
  arguments.list("--user", "NAME", users_, "What this user reported, or their folders gave");
  arguments.flag("--no-user", no_user_, "What was learned with no user, as by `train --spam`");
  arguments.list("--since", "TIME", since_, "What was learned at or after TIME");
  arguments.list("--until", "TIME", until_, "What was learned before TIME");
}

LabelFilter LabelArguments::filter() const {
  if (std::max({users_.size() + (no_user_ ? 1 : 0), since_.size(), until_.size()}) > 1) {
    throw Failure(EX_USAGE, "give at most one each of --user or --no-user, --since and --until");
  }
  LabelFilter filter;
  for (const std::string& user : users_) filter.user = user_name(user);
  if (filter.user == "") throw Failure(EX_USAGE, "--user needs a name");
  if (no_user_) filter.user = "";
  for (const std::string& time : since_) filter.since = parse_time(time, current_time());
  for (const std::string& time : until_) filter.until = parse_time(time, current_time());
  if (filter.since >= filter.until) throw Failure(EX_USAGE, "--since must be before --until");
  return filter;
}

}  // namespace nbmilter
