// Checks on how Postfix uses the daemon.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "daemon/doctor/account.h"
#include "daemon/doctor/checks.h"
#include "daemon/doctor/postfix_config.h"
#include "daemon/doctor/verification.h"
#include "daemon/service/sockets.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;
using enum Diagnosis::Grade;

// One smtpd's view of the daemon.
class Wiring {
 public:
  Wiring(const Settings& settings, const PostfixConfig& postfix, const PostfixService& service)
      : settings_(settings),
        postfix_(postfix),
        service_(service),
        queue_(fs::weakly_canonical(postfix.queue_directory)),
        socket_(settings.listen.is_unix() ? fs::weakly_canonical(settings.listen.path) : "") {}

  void check(Diagnoses& found) const {
    const auto is_ours = [&](const PostfixMilter& each) { return leads_here(each.address); };
    const auto milter = std::ranges::find_if(service_.milters, is_ours);
    if (settings_.listen.is_unix() && service_.chrooted && milter == service_.milters.end() &&
        !is_inside(socket_, queue_)) {
      found.push_back({fault,
                       fmt::format("{} runs in the chroot {}, so it cannot reach {}", service_.name,
                                   queue_.string(), socket_.string()),
                       fmt::format("set listen: {} or listen: unix:{}/nbmilter/milter.sock",
                                   Settings().listen.text(), queue_.string())});
    } else if (milter == service_.milters.end()) {
      found.push_back(not_named());
    } else {
      found.push_back(reach(*milter));
      found.push_back(when_down(*milter));
      std::ranges::move(check_verification(settings_, chain(milter - service_.milters.begin())),
                        std::back_inserter(found));
      if (std::ranges::count_if(service_.milters, is_ours) > 1) {
        found.push_back(
            {warning, fmt::format("{} passes each message to the filter more than once", service_.name),
             fmt::format("in smtpd_milters, keep one entry for {}, then postfix reload", milter->address)});
      }
    }
  }

 private:
  MilterChain chain(ptrdiff_t ours) const {
    MilterChain chain{{},
                      static_cast<size_t>(ours),
                      "smtpd_milters",
                      postfix_.host_name,
                      postfix_.removes_results,
                      "add the rule /^Authentication-Results:/ IGNORE to header_checks, then postfix reload"};
    for (const PostfixMilter& milter : service_.milters) chain.sockets.push_back(milter.address);
    return chain;
  }

  bool leads_here(const std::string& address) const {
    const bool postfix_knows_form =
        (address.starts_with("inet:") && address.find('@') == std::string::npos) ||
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
  bool is_our_socket(const fs::path& path) const {
    std::error_code missing;
    return path == socket_ || (path.filename() == socket_.filename() &&
                               fs::equivalent(path.parent_path(), socket_.parent_path(), missing));
  }

  // A relative path holds with or without the chroot.
  std::string entry() const {
    const bool in_queue = settings_.listen.is_unix() && is_inside(socket_, queue_);
    return fmt::format(
        "{{ {}, default_action=accept }}",
        in_queue ? "unix:" + socket_.lexically_relative(queue_).string() : settings_.listen.text());
  }

  Diagnosis not_named() const {
    const std::string text =
        fmt::format("{} does not pass mail to {}", service_.name, settings_.listen.text());
    if (!service_.option.empty()) {
      return {fault, fmt::format("{}, because of {}", text, service_.option),
              "remove that option, then postfix reload"};
    }
    std::string others;
    for (const PostfixMilter& milter : service_.milters)
      others += (others.empty() ? "; it names " : ", ") + milter.address;
    return {fault, text + others,
            fmt::format("postconf -e \"smtpd_milters = $(postconf -h smtpd_milters) {}\" && postfix reload",
                        entry())};
  }

  Diagnosis reach(const PostfixMilter& milter) const {
    const auto user = Account::named(postfix_.mail_owner);
    if (user && settings_.listen.is_unix() && fs::exists(socket_)) {
      const fs::path obstacle =
          user->obstacle(socket_, W_OK, service_.chrooted && is_inside(socket_, queue_) ? queue_ : "/");
      if (obstacle == socket_) {
        return {fault, fmt::format("user {} may not write to {}", user->name, socket_.string()),
                fmt::format("set socket_group: {0} and socket_mode: 0660, then adduser nbmilter {0} && "
                            "systemctl restart nbmilter",
                            user->name)};
      }
      if (!obstacle.empty()) {
        return {fault, fmt::format("user {} may not enter {}", user->name, obstacle.string()),
                fmt::format("chmod a+x {}", obstacle.string())};
      }
    }
    return {ok, fmt::format("{} passes mail to {}", service_.name, milter.address)};
  }

  Diagnosis when_down(const PostfixMilter& milter) const {
    const std::string& action = milter.default_action;
    const std::string text = fmt::format("while the filter is down, {} will {} all mail", service_.name,
                                         action == "tempfail" ? "defer" : action);
    if (action == "accept" || (action == "tempfail" && settings_.defers_on_error())) return {ok, text};
    return {fault, text,
            fmt::format("in smtpd_milters, write {{ {}, default_action=accept }}, then postfix reload",
                        milter.address)};
  }

  const Settings& settings_;
  const PostfixConfig& postfix_;
  const PostfixService& service_;
  fs::path queue_;
  fs::path socket_;
};

}  // namespace

Diagnoses check_postfix(const Settings& settings, const std::string& config_folder) {
  const auto postfix = read_postfix_config(config_folder);
  if (!postfix) {
    return {{warning, "neither it nor Sendmail is installed, so no MTA was checked",
             "send the GTUBE message through your MTA"}};
  }
  if (postfix->services.empty()) {
    return {{fault, "it runs no smtpd, so it takes no mail to filter", "enable the smtp line in master.cf"}};
  }
  Diagnoses found;
  for (const PostfixService& service : postfix->services) Wiring(settings, *postfix, service).check(found);
  return found;
}

}  // namespace nbmilter
