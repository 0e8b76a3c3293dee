#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

struct PostfixMilter {
  std::string address;
  std::string default_action;
};

// One smtpd of master.cf, with its -o options laid over main.cf.
struct PostfixService {
  std::string name;  // such as "smtp/inet"
  bool chrooted = false;
  std::vector<PostfixMilter> milters;
  std::string option;  // the -o option that sets or turns off its milters, if any
};

struct PostfixConfig {
  std::filesystem::path queue_directory;
  std::string mail_owner;
  std::string host_name;
  bool removes_results = false;  // header_checks drops the Authentication-Results that come with a message
  // Those on port 25; if there is none, all.
  std::vector<PostfixService> services;
};

// Asks postconf. Empty if that is not installed. Throws Failure if it fails.
std::optional<PostfixConfig> read_postfix_config(const std::string& config_folder);

// Reads a list such as "unix:/a, { inet:host:1, default_action=accept }".
std::vector<PostfixMilter> parse_milter_list(std::string_view list, const std::string& default_action);

}  // namespace nbmilter
