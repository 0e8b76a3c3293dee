#include "daemon/doctor/dovecot_config.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/failure.h"
#include "daemon/doctor/printed_settings.h"

namespace nbmilter {
namespace {

bool is_ours(std::string_view location, const std::string& script) {
  return location.contains("nbmilter/dovecot/" + script);
}

}  // namespace

bool is_dovecot_2_3() {
  return ChildOutput({"/usr/sbin/dovecot", "--version"}).line().value_or("").starts_with("2.3.");
}

DovecotSettings::DovecotSettings(bool is_2_3, const std::string& protocol) : is_2_3_(is_2_3) {
  std::vector<std::string> command = {kDoveconf, "mail_plugins", "mail_plugin_dir", "mail_access_groups"};
  if (is_2_3) {
    command.emplace_back("plugin");
  } else {
    command.insert(command.end(), {"sieve_plugins", "sieve_extensions", "sieve_global_extensions",
                                   "sieve_pipe_bin_dir", "sieve_environment", "sieve_script"});
    // A protocol's list adds to the general one, but is printed without it.
    add_printed_settings(command, values_);
  }
  command.insert(command.begin() + 1, {"-f", "protocol=" + protocol});
  if (!add_printed_settings(command, values_))
    throw Failure(EX_CONFIG, "doveconf cannot read Dovecot's configuration");
}

std::string DovecotSettings::value(const std::string& name) const {
  for (const std::string& key : {name, "plugin/" + name}) {
    if (values_.contains(key)) return values_.at(key);
  }
  return "";
}

bool DovecotSettings::lists(const std::string& name, const std::string& word) const {
  if (const std::string entry = value(name + "/" + word); !entry.empty()) return entry == "yes";
  std::string words = " " + value(name) + " ";
  std::ranges::replace(words, ',', ' ');
  return words.contains(" " + word + " ") || words.contains(" +" + word + " ");
}

bool DovecotSettings::runs_on_delivery(const std::string& script) const {
  return is_2_3_ ? names_script("plugin/sieve_", script) : !section_of(script).empty();
}

bool DovecotSettings::runs_on_imap_events(const std::string& script) const {
  if (!is_2_3_) {
    const std::string section = section_of(script);
    return value(section + "type") == "before" && lists(section + "cause", "copy");
  }
  // Dovecot reads the numbered rules up to the first gap.
  for (int number = 1; !value(fmt::format("imapsieve_mailbox{}_name", number)).empty(); ++number) {
    if (names_script(fmt::format("plugin/imapsieve_mailbox{}_", number), script)) return true;
  }
  return false;
}

bool DovecotSettings::names_script(const std::string& prefix, const std::string& script) const {
  return std::ranges::any_of(values_, [&](const auto& setting) {
    return setting.first.starts_with(prefix) && is_ours(setting.second, script);
  });
}

std::string DovecotSettings::section_of(const std::string& script) const {
  for (const auto& [name, location] : values_) {
    if (name.starts_with("sieve_script ") && is_ours(location, script))
      return name.substr(0, name.rfind('/') + 1);
  }
  return "";
}

}  // namespace nbmilter
