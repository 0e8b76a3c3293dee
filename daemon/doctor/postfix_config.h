#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/doctor/postfix_tables.h"

namespace nbmilter {

struct PostfixMilter {
  std::string address;
  std::string default_action;
};

// One smtpd of master.cf, with its -o options laid over main.cf.
struct PostfixService {
  using Values = std::map<std::string, std::string>;

  std::string name;  // such as "smtp/inet"
  bool chrooted = false;
  Values options;
  Values main;

  const std::string& value(const std::string& key) const {
    return options.contains(key) ? options.at(key) : main.at(key);
  }
  bool has_milters_off() const;
  // Reads a list such as "unix:/a, { inet:host:1, default_action=accept }".
  std::vector<PostfixMilter> milters_in(std::string_view list) const;
};

struct PostfixConfig {
  std::string folder;             // empty for Postfix's default
  PostfixService::Values values;  // main.cf's, and fields of master.cf such as "smtp/inet/command"
  // Those on port 25; if there is none, all.
  std::vector<PostfixService> entrances;
  // Those to which a content filter may hand mail back.
  std::vector<PostfixService> returns;

  std::vector<PostfixTable> tables_in(std::string_view list) const;
  // Whether the tables of a parameter such as header_checks take this header out of a message.
  bool drops_header(const std::string& parameter, const std::string& header) const;
};

// Asks postconf. Empty if that is not installed. Throws Failure if it fails.
std::optional<PostfixConfig> read_postfix_config(const std::string& config_folder);

}  // namespace nbmilter
