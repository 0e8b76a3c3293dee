#include "daemon/doctor/postfix_config.h"

#include <algorithm>

#include "core/failure.h"
#include "core/text/ascii.h"
#include "daemon/doctor/printed_settings.h"
#include "daemon/site/held_mail.h"

namespace nbmilter {
namespace {

using Values = PostfixService::Values;

Values ask_postconf(const std::string& folder, std::vector<std::string> arguments) {
  Values values;
  if (!add_printed_settings(postfix_command("postconf", folder, std::move(arguments)), values))
    throw Failure(EX_CONFIG, "postconf cannot read Postfix's configuration");
  return values;
}

bool is_on_port(const PostfixService& service, std::initializer_list<std::string> ports) {
  return std::ranges::any_of(
      ports, [&](const std::string& port) { return (":" + service.name).ends_with(":" + port + "/inet"); });
}

// "pass" is the smtpd behind postscreen.
bool is_entrance(const PostfixService& service) {
  return is_on_port(service, {"smtp", "25"}) || service.name.ends_with("/pass");
}

// Filters hand mail back on loopback, or on the ports that Postfix's manual suggests.
bool may_be_return(const PostfixService& service) {
  const std::string& name = service.name;
  const bool is_local = name.starts_with("127.") || name.starts_with("localhost:") ||
                        name.starts_with("[::1]:") || name.ends_with("/unix") ||
                        is_on_port(service, {"10025", "10026"});
  return is_local && !is_entrance(service) && service.value("smtpd_proxy_filter").empty() &&
         !is_on_port(service, {"submission", "587", "submissions", "smtps", "465"});
}

PostfixService service_named(const std::string& name, const Values& values, const Values& all_options) {
  const std::string& chroot = values.at(name + "/chroot");
  PostfixService service{
      name, chroot == "y" || (chroot == "-" && values.at("compatibility_level") == "0"), {}, values};
  for (const auto& [key, value] : all_options) {
    if (key.starts_with(name + "/")) service.options[key.substr(name.size() + 1)] = value;
  }
  return service;
}

}  // namespace

bool PostfixService::has_milters_off() const {
  return lower_case(value("receive_override_options")).contains("no_milters");
}

std::vector<PostfixMilter> PostfixService::milters_in(std::string_view list) const {
  std::vector<PostfixMilter> milters;
  if (equal_ignoring_case(list, "DISABLE")) return milters;
  for (const std::string& item : list_items(list)) {
    const std::vector<std::string> words = list_items(item);
    if (words.empty()) continue;
    PostfixMilter& milter = milters.emplace_back();
    milter = {words.front(), lower_case(value("milter_default_action"))};
    for (std::string_view option : words) {
      if (trim(take_until(option, '=')) == "default_action") milter.default_action = lower_case(trim(option));
    }
  }
  return milters;
}

std::vector<PostfixTable> PostfixConfig::tables_in(std::string_view list) const {
  std::vector<PostfixTable> tables;
  for (const std::string& name : list_items(list)) tables.emplace_back(name, folder);
  return tables;
}

bool PostfixConfig::drops_header(const std::string& parameter, const std::string& header) const {
  for (const PostfixTable& table : tables_in(values.at(parameter))) {
    if (const auto action = table.find(header))
      return starts_ignoring_case(*action, "IGNORE") || starts_ignoring_case(*action, "STRIP");
  }
  return false;
}

std::optional<PostfixConfig> read_postfix_config(const std::string& config_folder) {
  if (!std::filesystem::exists(kPostconf)) return std::nullopt;
  Values values = ask_postconf(config_folder,
                               {"-x", "queue_directory", "mail_owner", "compatibility_level", "myhostname",
                                "inet_protocols", "smtpd_milters", "non_smtpd_milters", "smtpd_milter_maps",
                                "milter_default_action", "receive_override_options", "smtpd_proxy_filter",
                                "content_filter", "header_checks", "milter_header_checks", "mynetworks"});
  values.merge(ask_postconf(config_folder, {"-F", "*/*/command", "*/*/chroot"}));
  const Values options = ask_postconf(config_folder, {"-Px"});

  PostfixConfig config{config_folder, values, {}, {}};
  for (const auto& [key, value] : values) {
    if (!key.ends_with("/command") || !(value + " ").starts_with("smtpd ")) continue;
    config.entrances.push_back(service_named(key.substr(0, key.rfind('/')), values, options));
    if (may_be_return(config.entrances.back())) config.returns.push_back(config.entrances.back());
  }
  if (std::ranges::any_of(config.entrances, is_entrance))
    std::erase_if(config.entrances, [](const PostfixService& service) { return !is_entrance(service); });
  return config;
}

}  // namespace nbmilter
