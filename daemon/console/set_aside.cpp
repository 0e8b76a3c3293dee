#include "daemon/console/set_aside.h"

#include <fmt/format.h>

#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kUsersNamed = 10;

std::string user_option(const SetAside& source) {
  if (source.user.empty()) return "--no-user";
  return (source.user.starts_with('-') ? "--user=" : "--user ") + shell_word(source.user);
}

}  // namespace

std::string describe_set_aside(const SetAside& source) {
  const size_t count = source.ham + source.spam;
  return fmt::format("{} label{} from {} ({} as ham, {} as spam)", count, count == 1 ? "" : "s",
                     source.user.empty() ? "no user" : printable(source.user), source.ham, source.spam);
}

std::string command_to_accept(const SetAside& source) {
  return "nbmilter accept " + user_option(source);
}

std::string command_to_drop(const SetAside& source) {
  return "nbmilter forget --set-aside " + user_option(source);
}

std::string set_aside_lines(const Health& health) {
  std::string lines;
  for (size_t index = 0; index < std::min(health.set_aside.size(), kUsersNamed); ++index) {
    const SetAside& source = health.set_aside[index];
    lines += fmt::format(
        "{:16}{}\n{:16}to see them:  {} --dry-run\n{:16}to use them:  {}\n{:16}to drop them: {}\n",
        "Set aside", describe_set_aside(source), "", command_to_drop(source), "", command_to_accept(source),
        "", command_to_drop(source));
  }
  if (health.set_aside.size() > kUsersNamed) {
    lines += fmt::format(
        "{:16}labels from {} more users; `nbmilter forget --set-aside --dry-run` lists them all\n",
        "Set aside", health.set_aside.size() - kUsersNamed);
  }
  return lines;
}

}  // namespace nbmilter
