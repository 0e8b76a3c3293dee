#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

struct SendmailFilter {
  std::string socket;
  std::string flags;
};

// One DaemonPortOptions.
struct SendmailDaemon {
  std::string name;
  std::vector<std::string> options;  // such as "Port=smtp", without InputMailFilters
  bool is_on_port_25 = true;
  std::optional<std::vector<std::string>> filters;  // its own InputMailFilters, which replace the site's
};

struct SendmailConfig {
  std::string host_name;                                  // the macro j
  std::map<std::string, SendmailFilter> defined_filters;  // by name
  std::vector<std::string> filters;                       // InputMailFilters
  // Those on port 25; if there is none, all.
  std::vector<SendmailDaemon> entrances;
};

// From the text of sendmail.cf.
SendmailConfig parse_sendmail_config(std::string_view text);

}  // namespace nbmilter
