#include "daemon/doctor/sendmail_config.h"

#include <algorithm>

#include "core/os/host_name.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

std::vector<std::string> filter_names(std::string list) {
  std::ranges::replace(list, ';', ',');
  std::vector<std::string> names;
  for (std::string_view rest = trim(list); !rest.empty();) names.emplace_back(trim(take_until(rest, ',')));
  return names;
}

// From what follows the name in "Xname, S=inet:8897@127.0.0.1, F=T".
SendmailFilter parse_filter(std::string_view fields) {
  SendmailFilter filter;
  while (!fields.empty()) {
    std::string_view field = trim(take_until(fields, ','));
    const std::string_view key = take_until(field, '=');
    if (key.starts_with('S')) filter.socket = trim(field);
    if (key.starts_with('F')) filter.flags = trim(field);
  }
  return filter;
}

// Sendmail reads only the first letter of each key.
SendmailDaemon parse_daemon(std::string_view options) {
  SendmailDaemon daemon;
  while (!options.empty()) {
    const std::string_view option = trim(take_until(options, ','));
    if (!option.contains('=')) continue;
    const std::string value(trim(option.substr(option.find('=') + 1)));
    const char key = to_lower(option.front());
    if (key == 'n') daemon.name = value;
    if (key == 'p') daemon.is_on_port_25 = value == "25" || value == "smtp";
    if (key == 'i') {
      daemon.filters = filter_names(value);
    } else {
      daemon.options.emplace_back(option);
    }
  }
  return daemon;
}

}  // namespace

SendmailConfig parse_sendmail_config(std::string_view text) {
  SendmailConfig config{host_name(), {}, {}, {}};
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    if (line.starts_with('X')) {
      const std::string name(trim(take_until(line, ',').substr(1)));
      config.defined_filters[name] = parse_filter(line);
    } else if (line.starts_with("Dj") && !line.contains('$')) {
      config.host_name = trim(line.substr(2));
    } else if (line.starts_with("O ")) {
      const std::string option = lower_case(trim(take_until(line, '=').substr(2)));
      if (option == "inputmailfilters") config.filters = filter_names(std::string(line));
      if (option == "daemonportoptions") config.entrances.push_back(parse_daemon(line));
    }
  }
  if (config.entrances.empty()) config.entrances.emplace_back();
  if (std::ranges::any_of(config.entrances, &SendmailDaemon::is_on_port_25))
    std::erase_if(config.entrances, [](const SendmailDaemon& daemon) { return !daemon.is_on_port_25; });
  return config;
}

}  // namespace nbmilter
