#include "daemon/doctor/postfix_route.h"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/doctor/milter_maps.h"
#include "daemon/doctor/postfix_wiring.h"

namespace nbmilter {
namespace {

using enum Diagnosis::Grade;

class Route {
 public:
  Route(const Settings& settings, const PostfixConfig& postfix) : settings_(settings), postfix_(postfix) {}

  Diagnoses follow(const PostfixService& entrance) {
    if (entrance.value("smtpd_proxy_filter").empty()) {
      follow_milters(entrance);
      note_content_filter(entrance);
    } else {
      follow_proxy(entrance);
    }
    // The clash comes first, so that it is mended before the daemon is wired in.
    Diagnoses found = check_other_filters(settings_, neighbours_);
    append(found, found_);
    return found;
  }

 private:
  Wiring wiring_of(const PostfixService& service) const { return {settings_, postfix_, service}; }

  const PostfixService* wired_return() const {
    const auto found = std::ranges::find_if(
        postfix_.returns, [&](const PostfixService& service) { return wiring_of(service).passes_mail(); });
    return found == postfix_.returns.end() ? nullptr : &*found;
  }

  void follow_milters(const PostfixService& service) {
    const Wiring wiring = wiring_of(service);
    const MilterMaps maps = service.has_milters_off() ? MilterMaps() : read_milter_maps(postfix_, service);
    if (!maps.cover_everyone) {
      const std::string& list = service.value("smtpd_milters");
      append(found_,
             wiring.passes_mail() ? wiring.check(list, "smtpd_milters") : Diagnoses{wiring.not_passing()});
      append(neighbours_, wiring.neighbours_in(list));
    }
    for (const MilterMaps::Entry& entry : maps.entries) {
      if (wiring.is_named_in(entry.milters)) {
        append(found_, wiring.check(entry.milters, entry.table.name()));
      } else if (entry.network && entry.network->is_within(settings_.trusted_networks)) {
        continue;
      } else {
        found_.push_back(left_out(entry, service));
      }
      append(neighbours_, wiring.neighbours_in(entry.milters));
    }
    for (const std::string& table : maps.unlisted_tables) {
      found_.push_back({warning, fmt::format("smtpd_milter_maps has {}, which cannot be listed", table),
                        fmt::format("see that each of its results includes {}", wiring.entry())});
    }
  }

  Diagnosis left_out(const MilterMaps::Entry& entry, const PostfixService& service) const {
    const std::string others = service.milters_in(entry.milters).empty() ? "" : entry.milters + " ";
    const std::string key = entry.clients.empty() ? "" : entry.clients + " ";
    return {
        entry.is_for_strangers ? fault : warning,
        fmt::format("at {}, mail from {} is not scored, since smtpd_milter_maps gives {}", service.name,
                    entry.clients.empty() ? "outside" : entry.clients, entry.milters),
        fmt::format("{}in {}, make that entry read as below, then {}postfix reload",
                    entry.network ? "list those clients in trusted_networks if that is meant; or else " : "",
                    entry.table.name(), entry.table.is_indexed() ? "postmap it and " : ""),
        {key + others + wiring_of(service).entry()}};
  }

  // Before a proxy, milters get the SMTP commands and never the message.
  void follow_proxy(const PostfixService& entrance) {
    const std::string& proxy = entrance.value("smtpd_proxy_filter");
    neighbours_.push_back({proxy, true});
    const PostfixService* service = wired_return();
    if (service == nullptr) {
      found_.push_back(
          {fault,
           fmt::format("at {}, no mail is scored: with smtpd_proxy_filter, milters see no message",
                       entrance.name),
           to_wire_a_return()});
      return;
    }
    follow_milters(*service);
    if (Network::parse("127.0.0.1").is_within(settings_.trusted_networks)) {
      found_.push_back(
          {fault,
           fmt::format("mail comes to {} from the proxy, which is trusted, so none is scored", service->name),
           "take 127.0.0.1 out of trusted_networks"});
    }
    found_.push_back(
        {advice, fmt::format("behind the proxy {}, nbmilter sees no client's address or login", proxy),
         "if that filter can run as a milter, name it in smtpd_milters in place of smtpd_proxy_filter"});
  }

  std::string to_wire_a_return() const {
    if (postfix_.returns.empty()) return "name nbmilter in the smtpd that takes mail back from the proxy";
    const PostfixService& service = postfix_.returns.front();
    const Wiring wiring = wiring_of(service);
    const std::string& others = service.has_milters_off() ? "" : service.value("smtpd_milters");
    std::string commands = wiring.command_to_override("smtpd_milters", others + " " + wiring.entry());
    if (service.has_milters_off())
      commands +=
          " && " + wiring.command_to_override("receive_override_options", wiring.options_with_milters_on());
    return commands + " && postfix reload";
  }

  // A content filter runs after the milters. If the mail that it hands back is scored again, it is also
  // ahead.
  void note_content_filter(const PostfixService& entrance) {
    const std::string& filter = entrance.value("content_filter");
    if (filter.empty()) return;
    const auto transport = postfix_.values.find(filter.substr(0, filter.find(':')) + "/unix/command");
    const std::string command = transport == postfix_.values.end() ? "" : transport->second;
    const bool is_scored_again =
        command.starts_with("pipe") ? wiring_of(entrance).is_named_in(postfix_.values.at("non_smtpd_milters"))
                                    : wired_return() != nullptr;
    neighbours_.push_back({filter, is_scored_again, command});
    if (!command.starts_with("pipe") && is_scored_again && wiring_of(entrance).passes_mail())
      found_.push_back(scored_twice(*wired_return(), filter));
  }

  Diagnosis scored_twice(const PostfixService& way_back, const std::string& filter) const {
    const Wiring wiring = wiring_of(way_back);
    return {
        warning,
        fmt::format("if {} takes mail back from {}, that mail is scored again, without its client or login",
                    way_back.name, filter),
        wiring.command_to_override("smtpd_milters", wiring.other_milters()) + " && postfix reload"};
  }

  const Settings& settings_;
  const PostfixConfig& postfix_;
  Diagnoses found_;
  std::vector<Neighbour> neighbours_;
};

}  // namespace

Diagnoses check_route(const Settings& settings, const PostfixConfig& postfix,
                      const PostfixService& entrance) {
  return Route(settings, postfix).follow(entrance);
}

}  // namespace nbmilter
