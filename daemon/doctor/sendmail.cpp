// Checks on how Sendmail uses the daemon.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/os/files.h"
#include "core/text/ascii.h"
#include "daemon/doctor/checks.h"
#include "daemon/doctor/other_filters.h"
#include "daemon/doctor/sendmail_config.h"
#include "daemon/doctor/verification.h"
#include "daemon/service/sockets.h"
#include "daemon/site/service_manager.h"

namespace nbmilter {
namespace {

using enum Diagnosis::Grade;

constexpr const char* kRebuild = "then make -C /etc/mail && systemctl restart sendmail";
constexpr const char* kUnixSocket = "unix:/run/nbmilter/milter.sock";

bool leads_to(const std::string& socket, const SocketAddress& listen) {
  try {
    const auto named = SocketAddress::parse(socket);
    if (!named.is_unix()) return socket.contains('@') && reaches_port(named, listen);
    return listen.is_unix() && weakly_canonical(named.path) == weakly_canonical(listen.path);
  } catch (const std::exception&) {
    return false;  // another milter's address, or a mistyped one
  }
}

std::string in_sendmails_words(const SocketAddress& listen) {
  if (listen.is_unix()) return listen.text();
  return fmt::format("inet{}:{}@{}", listen.host.contains(':') ? "6" : "", listen.port, listen.host);
}

Diagnosis when_down(const SendmailFilter& filter, const Settings& settings) {
  std::string_view action = filter.flags.find_first_of("T4") == std::string::npos ? "accept" : "defer";
  if (filter.flags.contains('R')) action = "reject";
  const std::string text = fmt::format("while the filter is down, it will {} all mail", action);
  if (action == "accept" || (action == "defer" && settings.defers_on_error())) return {ok, text};
  return {fault, text,
          fmt::format("remove F={} from that INPUT_MAIL_FILTER in sendmail.mc, {}", filter.flags, kRebuild)};
}

Diagnosis not_named(const SendmailConfig& config, const SendmailDaemon& daemon, const SocketAddress& listen) {
  const std::string socket = in_sendmails_words(listen);
  const std::string text = "it does not pass mail to " + socket;
  const auto defined = std::ranges::find_if(
      config.defined_filters, [&](const auto& filter) { return leads_to(filter.second.socket, listen); });
  if (defined == config.defined_filters.end()) {
    return {
        fault, text,
        fmt::format("add INPUT_MAIL_FILTER(`nbmilter', `S={}, T=C:10s;S:30s;R:30s;E:1m') to sendmail.mc, {}",
                    socket, kRebuild)};
  }
  std::vector<std::string> names = daemon.filters.value_or(config.filters);
  names.push_back(defined->first);
  if (!daemon.filters) {
    return {fault,
            fmt::format("{}, because InputMailFilters leaves out {}", text, defined->first),
            fmt::format("put this line after the last filter in sendmail.mc, {}", kRebuild),
            {fmt::format("define(`confINPUT_MAIL_FILTERS', `{}')dnl", fmt::join(names, ", "))}};
  }
  return {fault,
          fmt::format("{}, because the InputMailFilters of daemon {} leave out {}", text,
                      daemon.name.empty() ? "without a name" : daemon.name, defined->first),
          fmt::format("make that daemon's line in sendmail.mc read as below, {}", kRebuild),
          {fmt::format("DAEMON_OPTIONS(`{}, InputMailFilters={}')dnl", fmt::join(daemon.options, ", "),
                       fmt::join(names, ";"))}};
}

Diagnoses check_entrance(const Settings& settings, const SendmailConfig& config,
                         const SendmailDaemon& daemon) {
  MilterChain chain{
      {},
      0,
      daemon.filters ? "the InputMailFilters of DAEMON_OPTIONS" : "the order of INPUT_MAIL_FILTER lines",
      config.host_name,
      false,
      {}};
  std::vector<Neighbour> neighbours;
  const SendmailFilter* ours = nullptr;
  for (const std::string& name : daemon.filters.value_or(config.filters)) {
    if (!config.defined_filters.contains(name)) continue;
    const SendmailFilter& filter = config.defined_filters.at(name);
    if (!leads_to(filter.socket, settings.listen)) {
      neighbours.push_back({filter.socket, ours == nullptr, name});
    } else if (ours == nullptr) {
      ours = &filter;
      chain.ours = chain.sockets.size();
    }
    chain.sockets.push_back(filter.socket);
  }

  Diagnoses found = check_other_filters(settings, neighbours);
  if (ours == nullptr) {
    found.push_back(not_named(config, daemon, settings.listen));
    return found;
  }
  append(found, {{ok, fmt::format("it passes mail to {}", ours->socket)}, when_down(*ours, settings)});
  append(found, check_verification(settings, chain));
  if (!settings.listen.is_unix()) {
    found.push_back({advice, "over TCP it loses about 0.1 s a message, and over a unix socket it does not",
                     fmt::format("set listen: {0} and {1}; write S={0} in sendmail.mc, {2}", kUnixSocket,
                                 to_restart_daemon(), kRebuild)});
  }
  return found;
}

}  // namespace

Diagnoses check_sendmail(const Settings& settings) {
  const SendmailConfig config = parse_sendmail_config(read_file(kSendmailConfig));
  Diagnoses found;
  for (const SendmailDaemon& daemon : config.entrances)
    append(found, check_entrance(settings, config, daemon));
  return found;
}

}  // namespace nbmilter
