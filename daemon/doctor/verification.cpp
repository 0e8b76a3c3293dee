#include "daemon/doctor/verification.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "daemon/doctor/verifiers.h"

namespace nbmilter {
namespace {

using enum Diagnosis::Grade;

Diagnosis use_of(const Verifier& verifier, bool is_ahead, const Settings& settings,
                 const MilterChain& chain) {
  std::vector<std::string> servers = settings.authentication_servers;
  if (!verifier.to_make_it_verify.empty()) {
    return {warning, fmt::format("{} writes no results", verifier.name()),
            fmt::format("in {}, {}", verifier.config.string(), verifier.to_make_it_verify)};
  }
  if (!is_ahead) {
    return {warning, fmt::format("{} comes after nbmilter, which cannot see its results", verifier.name()),
            fmt::format("in {}, put {} last", chain.setting, chain.sockets[chain.ours])};
  }
  if (std::ranges::contains(servers, verifier.server))
    return {ok, fmt::format("{} verifies senders as {}", verifier.name(), verifier.server)};
  servers.push_back(verifier.server);
  return {warning, fmt::format("{} verifies senders, but nbmilter does not use its results", verifier.name()),
          fmt::format("in nbmilter.yaml, set authentication_servers: [{}]", fmt::join(servers, ", "))};
}

// Only the first to write under a name can clear it: a later one would remove the true results too.
void check_server(const std::string& server, std::span<const Verifier> ahead, const MilterChain& chain,
                  Diagnoses& found) {
  const auto first = std::ranges::find(ahead, server, &Verifier::server);
  if (first == ahead.end()) {
    found.push_back({warning, fmt::format("no verifier ahead of nbmilter was found to write as {}", server),
                     "unless that is a gateway through which all mail comes, take it out of "
                     "authentication_servers: any sender can write results under its name"});
    return;
  }
  if (first->removes_forgeries || chain.mta_removes_results) return;
  std::string fix = chain.to_make_mta_remove;
  if (!first->to_remove_forgeries.empty()) {
    fix = fmt::format("in {}, {}", first->config.string(), first->to_remove_forgeries);
  } else if (fix.empty()) {
    fix = fmt::format("put an OpenDKIM with AuthservID {} and RemoveARAll yes before it", server);
  }
  found.push_back(
      {warning, fmt::format("{} may leave forged results for {} in place", first->name(), server), fix});
}

}  // namespace

Diagnoses check_verification(const Settings& settings, const MilterChain& chain) {
  Diagnoses found;
  std::vector<Verifier> ahead;
  for (size_t place = 0; place < chain.sockets.size(); ++place) {
    const auto verifier =
        place == chain.ours ? std::nullopt : verifier_at(chain.sockets[place], chain.mta_name);
    if (!verifier) continue;
    found.push_back(use_of(*verifier, place < chain.ours, settings, chain));
    if (place > chain.ours || !verifier->to_make_it_verify.empty()) continue;
    if (verifier->program == Verifier::Program::opendkim &&
        std::ranges::contains(ahead, Verifier::Program::opendmarc, &Verifier::program)) {
      found.push_back({warning, "OpenDMARC comes before OpenDKIM, so it sees no signature pass",
                       fmt::format("in {}, put {} first", chain.setting, chain.sockets[place])});
    }
    ahead.push_back(*verifier);
  }

  // Those not yet in use too, so that whoever adds the line above is not surprised by the next run.
  std::set<std::string> servers(settings.authentication_servers.begin(),
                                settings.authentication_servers.end());
  for (const Verifier& verifier : ahead) servers.insert(verifier.server);
  for (const std::string& server : servers) check_server(server, ahead, chain, found);
  if (found.empty() && settings.from_lists.allow_anyone()) {
    found.push_back({warning, "allowed_from has no effect, since nothing verifies senders",
                     fmt::format("install OpenDKIM, and name it before nbmilter in {}", chain.setting)});
  }
  return found;
}

}  // namespace nbmilter
