#include "daemon/doctor/postfix_wiring.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "core/text/ascii.h"
#include "daemon/doctor/account.h"
#include "daemon/doctor/verification.h"
#include "daemon/service/sockets.h"
#include "daemon/site/service_manager.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;
using enum Diagnosis::Grade;

// The protocol of `address`, if inet_protocols leaves it out.
std::optional<std::string> missing_protocol(const std::string& address, const std::string& protocols) {
  const auto host = parse_ip_address(SocketAddress::parse(address).host);
  if (!host) return std::nullopt;
  const std::string needed = is_ipv4(*host) ? "ipv4" : "ipv6";
  return protocols.contains("all") || protocols.contains(needed) ? std::nullopt : std::optional(needed);
}

}  // namespace

Wiring::Wiring(const Settings& settings, const PostfixConfig& postfix, const PostfixService& service)
    : settings_(settings),
      postfix_(postfix),
      service_(service),
      queue_(fs::weakly_canonical(postfix.values.at("queue_directory"))),
      socket_(settings.listen.is_unix() ? fs::weakly_canonical(settings.listen.path) : "") {}

bool Wiring::is_named_in(const std::string& list) const {
  return std::ranges::any_of(service_.milters_in(list),
                             [&](const PostfixMilter& milter) { return leads_here(milter.address); });
}

// A relative path holds with or without the chroot.
std::string Wiring::entry() const {
  const bool in_queue = settings_.listen.is_unix() && is_inside(socket_, queue_);
  return fmt::format(
      "{{ {}, default_action=accept }}",
      in_queue ? "unix:" + socket_.lexically_relative(queue_).string() : settings_.listen.text());
}

// postconf takes no space in an option's value.
std::string Wiring::command_to_override(const std::string& key, const std::string& value) const {
  std::vector<std::string> items = list_items(value);
  for (std::string& item : items) {
    std::vector<std::string> words = list_items(item);
    for (std::string& word : words) std::erase(word, ' ');
    if (words.size() > 1) item = fmt::format("{{{}}}", fmt::join(words, ","));
  }
  return fmt::format("postconf -P '{}/{}={}'", service_.name, key, fmt::join(items, ","));
}

std::string Wiring::other_milters() const {
  std::string others;
  for (const std::string& item : list_items(service_.value("smtpd_milters"))) {
    if (const std::string braced = "{" + item + "}"; !is_named_in(braced)) others += braced + " ";
  }
  return others;
}

std::string Wiring::options_with_milters_on() const {
  std::vector<std::string> options = list_items(lower_case(service_.value("receive_override_options")));
  std::erase(options, "no_milters");
  return fmt::format("{}", fmt::join(options, ","));
}

Diagnosis Wiring::not_passing() const {
  const std::string& list = service_.value("smtpd_milters");
  const std::string text = fmt::format("{} does not pass mail to {}", service_.name, settings_.listen.text());
  if (service_.has_milters_off()) {
    return {
        fault, text + ", because of receive_override_options=no_milters",
        command_to_override("receive_override_options", options_with_milters_on()) + " && postfix reload"};
  }
  if (settings_.listen.is_unix() && service_.chrooted && !is_inside(socket_, queue_)) {
    return {fault,
            fmt::format("{} runs in the chroot {}, so it cannot reach {}", service_.name, queue_.string(),
                        socket_.string()),
            fmt::format("set listen: {} or listen: unix:{}/nbmilter/milter.sock", Settings().listen.text(),
                        queue_.string())};
  }
  if (service_.options.contains("smtpd_milters")) {
    return {fault, fmt::format("{}, because of smtpd_milters={} in master.cf", text, list),
            command_to_override("smtpd_milters", list + " " + entry()) + " && postfix reload"};
  }
  std::string others;
  for (const PostfixMilter& milter : service_.milters_in(list))
    others += (others.empty() ? "; it names " : ", ") + milter.address;
  return {fault, text + others,
          fmt::format("postconf -e \"smtpd_milters = $(postconf -h smtpd_milters) {}\" && postfix reload",
                      entry())};
}

Diagnoses Wiring::check(const std::string& list, const std::string& place) const {
  const std::vector<PostfixMilter> milters = service_.milters_in(list);
  const auto is_ours = [&](const PostfixMilter& milter) { return leads_here(milter.address); };
  const auto ours = std::ranges::find_if(milters, is_ours);
  const std::string& host_name = postfix_.values.at("myhostname");
  MilterChain chain{{},
                    static_cast<size_t>(ours - milters.begin()),
                    place,
                    host_name,
                    postfix_.drops_header("header_checks", "Authentication-Results: " + host_name + "; none"),
                    "add the rule /^Authentication-Results:/ IGNORE to header_checks, then postfix reload"};
  for (const PostfixMilter& milter : milters) chain.sockets.push_back(milter.address);

  Diagnoses found = {reach(*ours), when_down(*ours, place)};
  append(found, check_verification(settings_, chain));
  if (std::ranges::count_if(milters, is_ours) > 1) {
    found.push_back({warning,
                     fmt::format("{} passes each message to the filter more than once", service_.name),
                     fmt::format("in {}, keep one entry for {}, then postfix reload", place, ours->address)});
  }
  return found;
}

std::vector<Neighbour> Wiring::neighbours_in(const std::string& list) const {
  std::vector<Neighbour> neighbours;
  size_t ahead = SIZE_MAX;
  for (const PostfixMilter& milter : service_.milters_in(list)) {
    if (leads_here(milter.address)) {
      ahead = neighbours.size();
    } else {
      neighbours.push_back({milter.address});
    }
  }
  for (size_t place = 0; place < neighbours.size(); ++place) neighbours[place].is_ahead = place < ahead;
  return neighbours;
}

bool Wiring::leads_here(const std::string& address) const {
  const bool postfix_knows_form = (address.starts_with("inet:") && !address.contains('@')) ||
                                  address.starts_with("unix:") || address.starts_with("local:");
  if (!postfix_knows_form) return false;
  try {
    const auto named = SocketAddress::parse(address);
    if (!named.is_unix()) return reaches_port(named, settings_.listen);
    const fs::path path =
        fs::weakly_canonical(queue_ / (service_.chrooted ? named.path.relative_path() : named.path));
    // A symbolic link cannot lead out of a chroot; a bind mount can.
    return (!service_.chrooted || is_inside(path, queue_)) && is_our_socket(path);
  } catch (const std::exception&) {
    return false;  // another milter's address, or a mistyped one
  }
}

// Folders are compared, since the socket itself is gone while the daemon is down.
bool Wiring::is_our_socket(const fs::path& path) const {
  std::error_code missing;
  return path == socket_ || (path.filename() == socket_.filename() &&
                             fs::equivalent(path.parent_path(), socket_.parent_path(), missing));
}

Diagnosis Wiring::reach(const PostfixMilter& milter) const {
  const std::string& protocols = service_.value("inet_protocols");
  if (const auto protocol = missing_protocol(milter.address, lower_case(protocols))) {
    return {
        fault,
        fmt::format("{} cannot connect to {}, since inet_protocols is {}", service_.name, milter.address,
                    protocols),
        fmt::format("give listen and smtpd_milters an address that is not {}, or a unix socket", *protocol)};
  }
  const auto user = Account::named(postfix_.values.at("mail_owner"));
  if (user && settings_.listen.is_unix() && fs::exists(socket_)) {
    const fs::path obstacle =
        user->obstacle(socket_, W_OK, service_.chrooted && is_inside(socket_, queue_) ? queue_ : "/");
    if (obstacle == socket_) {
      return {fault, fmt::format("user {} may not write to {}", user->name, socket_.string()),
              fmt::format("set socket_group: {0} and socket_mode: 0660, then adduser nbmilter {0} && {1}",
                          user->name, to_restart_daemon())};
    }
    if (!obstacle.empty()) {
      return {fault, fmt::format("user {} may not enter {}", user->name, obstacle.string()),
              fmt::format("chmod a+x {}", obstacle.string())};
    }
  }
  return {ok, fmt::format("{} passes mail to {}", service_.name, milter.address)};
}

Diagnosis Wiring::when_down(const PostfixMilter& milter, const std::string& place) const {
  const std::string& action = milter.default_action;
  const std::string text = fmt::format("while the filter is down, {} will {} all mail", service_.name,
                                       action == "tempfail" ? "defer" : action);
  if (action == "accept" || (action == "tempfail" && settings_.defers_on_error())) return {ok, text};
  return {fault, text,
          fmt::format("in {}, write {{ {}, default_action=accept }}, then postfix reload", place,
                      milter.address)};
}

}  // namespace nbmilter
