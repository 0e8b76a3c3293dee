#include "daemon/doctor/postfix_config.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "core/failure.h"
#include "core/os/files.h"
#include "core/text/ascii.h"
#include "daemon/doctor/checks.h"

namespace nbmilter {
namespace {

std::string output_of(std::vector<std::string> command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_on_file("run", command[0]);
  const Descriptor input(ends[0]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output = read_all(input.get(), command[0]);
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child || status != 0) {
    throw Failure(EX_CONFIG, "postconf cannot read Postfix's configuration");
  }
  return output;
}

// Adds the "name = value" lines that postconf prints.
void ask_postconf(const std::string& folder, std::vector<std::string> arguments,
                  std::map<std::string, std::string>& values) {
  if (!folder.empty()) arguments.insert(arguments.begin(), {"-c", folder});
  arguments.insert(arguments.begin(), kPostconf);
  const std::string output = output_of(std::move(arguments));
  for (std::string_view rest = output; !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    const std::string name(trim(take_until(line, '=')));
    values[name] = trim(line);
  }
}

// Removes and returns the next word, or all that is between a pair of braces.
std::string_view take_item(std::string_view& list) {
  constexpr std::string_view kSeparators = ", \t";
  list.remove_prefix(std::min(list.find_first_not_of(kSeparators), list.size()));
  size_t size = 0;
  for (int depth = 0;
       size < list.size() && (depth > 0 || kSeparators.find(list[size]) == std::string_view::npos); ++size) {
    if (list[size] == '{') ++depth;
    if (list[size] == '}') --depth;
  }
  const std::string_view item = list.substr(0, size);
  list.remove_prefix(size);
  return item.starts_with('{') && item.ends_with('}') ? item.substr(1, size - 2) : item;
}

// "pass" is the smtpd behind postscreen.
bool is_port_25(const PostfixService& service) {
  const std::string name = ":" + service.name;
  return name.ends_with(":smtp/inet") || name.ends_with(":25/inet") || name.ends_with("/pass");
}

PostfixService service_named(const std::string& name, std::map<std::string, std::string>& values) {
  PostfixService service;
  service.name = name;
  const auto overridden = [&](const std::string& key) { return values.contains(name + "/" + key); };
  const auto value = [&](const std::string& key) { return values[overridden(key) ? name + "/" + key : key]; };
  service.chrooted =
      value("chroot") == "y" || (value("chroot") == "-" && value("compatibility_level") == "0");
  if (value("receive_override_options").find("no_milters") != std::string::npos) {
    service.option = "receive_override_options=no_milters";
    return service;
  }
  if (overridden("smtpd_milters")) service.option = "smtpd_milters=" + value("smtpd_milters");
  service.milters = parse_milter_list(value("smtpd_milters"), lower_case(value("milter_default_action")));
  return service;
}

}  // namespace

std::vector<PostfixMilter> parse_milter_list(std::string_view list, const std::string& default_action) {
  std::vector<PostfixMilter> milters;
  while (!list.empty()) {
    std::string_view item = take_item(list);
    PostfixMilter milter{std::string(take_item(item)), default_action};
    while (!item.empty()) {
      std::string_view option = take_item(item);
      if (trim(take_until(option, '=')) == "default_action") milter.default_action = lower_case(trim(option));
    }
    if (!milter.address.empty()) milters.push_back(std::move(milter));
  }
  return milters;
}

std::optional<PostfixConfig> read_postfix_config(const std::string& config_folder) {
  if (!std::filesystem::exists(kPostconf)) return std::nullopt;
  std::map<std::string, std::string> values;
  ask_postconf(config_folder,
               {"-x", "queue_directory", "mail_owner", "compatibility_level", "smtpd_milters",
                "milter_default_action", "receive_override_options"},
               values);
  ask_postconf(config_folder, {"-F", "*/*/command", "*/*/chroot"}, values);
  std::vector<std::string> names;
  for (const auto& [key, value] : values) {
    if (key.ends_with("/command") && (value + " ").starts_with("smtpd "))
      names.push_back(key.substr(0, key.rfind('/')));
  }
  ask_postconf(config_folder, {"-Px"}, values);

  PostfixConfig config{values["queue_directory"], values["mail_owner"], {}};
  for (const std::string& name : names) config.services.push_back(service_named(name, values));
  if (std::ranges::any_of(config.services, is_port_25))
    std::erase_if(config.services, std::not_fn(is_port_25));
  return config;
}

}  // namespace nbmilter
