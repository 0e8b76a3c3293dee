// Checks on how Sendmail uses the daemon.
#include <fmt/format.h>

#include <map>

#include "core/os/files.h"
#include "core/os/host_name.h"
#include "core/text/ascii.h"
#include "daemon/doctor/checks.h"
#include "daemon/doctor/verification.h"
#include "daemon/service/sockets.h"

namespace nbmilter {
namespace {

using enum Diagnosis::Grade;

constexpr const char* kRebuild = "then make -C /etc/mail && systemctl restart sendmail";

struct Filter {
  std::string socket;
  std::string flags;
};

// From what follows the name in "Xname, S=inet:8897@127.0.0.1, F=T".
Filter parse_filter(std::string_view fields) {
  Filter filter;
  while (!fields.empty()) {
    std::string_view field = trim(take_until(fields, ','));
    const std::string_view key = take_until(field, '=');
    if (key.starts_with('S')) filter.socket = trim(field);
    if (key.starts_with('F')) filter.flags = trim(field);
  }
  return filter;
}

// Those that are both defined and switched on.
std::vector<Filter> filters_in_use(std::string_view config) {
  std::map<std::string_view, Filter> defined;
  std::string_view names;
  while (!config.empty()) {
    std::string_view line = take_until(config, '\n');
    if (line.starts_with('X')) {
      const std::string_view name = trim(take_until(line, ',').substr(1));
      defined[name] = parse_filter(line);
    } else if (equal_ignoring_case(trim(take_until(line, '=')), "O InputMailFilters")) {
      names = line;
    }
  }
  std::vector<Filter> filters;
  while (!names.empty()) filters.push_back(defined[trim(take_until(names, ','))]);
  return filters;
}

// The macro j.
std::string own_name(std::string_view config) {
  while (!config.empty()) {
    const std::string_view line = take_until(config, '\n');
    if (line.starts_with("Dj") && !contains(line, "$")) return std::string(trim(line.substr(2)));
  }
  return host_name();
}

bool leads_to(const std::string& socket, const SocketAddress& listen) {
  try {
    const auto named = SocketAddress::parse(socket);
    if (!named.is_unix()) return contains(socket, "@") && reaches_port(named, listen);
    return listen.is_unix() && weakly_canonical(named.path) == weakly_canonical(listen.path);
  } catch (const std::exception&) {
    return false;  // another milter's address, or a mistyped one
  }
}

Diagnosis when_down(const Filter& filter, const Settings& settings) {
  std::string_view action = filter.flags.find_first_of("T4") == std::string::npos ? "accept" : "defer";
  if (contains(filter.flags, "R")) action = "reject";
  const std::string text = fmt::format("while the filter is down, it will {} all mail", action);
  if (action == "accept" || (action == "defer" && settings.defers_on_error())) return {ok, text};
  return {fault, text,
          fmt::format("remove F={} from that INPUT_MAIL_FILTER in sendmail.mc, {}", filter.flags, kRebuild)};
}

}  // namespace

Diagnoses check_sendmail(const Settings& settings) {
  const SocketAddress& listen = settings.listen;
  const std::string config = read_file(kSendmailConfig);
  const std::vector<Filter> filters = filters_in_use(config);
  MilterChain chain{{}, 0, "the order of INPUT_MAIL_FILTER lines", own_name(config), false, {}};
  for (const Filter& filter : filters) chain.sockets.push_back(filter.socket);
  for (; chain.ours < filters.size(); ++chain.ours) {
    const Filter& filter = filters[chain.ours];
    if (!leads_to(filter.socket, listen)) continue;
    Diagnoses found = {{ok, fmt::format("it passes mail to {}", filter.socket)}, when_down(filter, settings)};
    std::ranges::move(check_verification(settings, chain), std::back_inserter(found));
    return found;
  }
  const std::string socket =
      listen.is_unix()
          ? listen.text()
          : fmt::format("inet{}:{}@{}", contains(listen.host, ":") ? "6" : "", listen.port, listen.host);
  return {
      {fault, fmt::format("it does not pass mail to {}", socket),
       fmt::format("add INPUT_MAIL_FILTER(`nbmilter', `S={}, T=C:10s;S:30s;R:30s;E:1m') to sendmail.mc, {}",
                   socket, kRebuild)}};
}

}  // namespace nbmilter
