#include "daemon/doctor/postfix_config.h"

#include <algorithm>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>

#include "core/failure.h"
#include "core/text/ascii.h"
#include "daemon/doctor/checks.h"
#include "daemon/doctor/printed_settings.h"

namespace nbmilter {
namespace {

void ask_postconf(const std::string& folder, std::vector<std::string> arguments,
                  std::map<std::string, std::string>& values) {
  if (!folder.empty()) arguments.insert(arguments.begin(), {"-c", folder});
  arguments.insert(arguments.begin(), kPostconf);
  if (!add_printed_settings(arguments, values))
    throw Failure(EX_CONFIG, "postconf cannot read Postfix's configuration");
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

// A table is a file, or has its rules in braces.
bool removes_results(std::string_view tables) {
  while (!tables.empty()) {
    std::string_view table = take_item(tables);
    take_until(table, ':');
    std::istringstream in_place{std::string(table)};
    std::ifstream file{std::string(table)};
    std::istream& rules = table.starts_with('{') ? static_cast<std::istream&>(in_place) : file;
    for (std::string rule; std::getline(rules, rule);) {
      make_lower_case(rule);
      if (!trim(rule).starts_with('#') && contains(rule, "/^authentication-results") &&
          (contains(rule, "ignore") || contains(rule, "strip")))
        return true;
    }
  }
  return false;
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
                "milter_default_action", "receive_override_options", "myhostname", "header_checks"},
               values);
  ask_postconf(config_folder, {"-F", "*/*/command", "*/*/chroot"}, values);
  std::vector<std::string> names;
  for (const auto& [key, value] : values) {
    if (key.ends_with("/command") && (value + " ").starts_with("smtpd "))
      names.push_back(key.substr(0, key.rfind('/')));
  }
  ask_postconf(config_folder, {"-Px"}, values);

  PostfixConfig config{values["queue_directory"],
                       values["mail_owner"],
                       values["myhostname"],
                       removes_results(values["header_checks"]),
                       {}};
  for (const std::string& name : names) config.services.push_back(service_named(name, values));
  if (std::ranges::any_of(config.services, is_port_25))
    std::erase_if(config.services, std::not_fn(is_port_25));
  return config;
}

}  // namespace nbmilter
