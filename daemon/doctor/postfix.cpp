// Checks on how Postfix uses the daemon.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text/escape.h"
#include "daemon/doctor/checks.h"
#include "daemon/doctor/other_filters.h"
#include "daemon/doctor/postfix_route.h"

namespace nbmilter {
namespace {

using enum Diagnosis::Grade;

Diagnoses check_verdict_is_kept(const Settings& settings, const PostfixConfig& postfix) {
  Diagnoses found;
  const HeaderNames& names = settings.headers;
  for (const std::string& header :
       {names.verdict + ": Yes", names.flag + ": YES", names.status + ": Yes, score=9"}) {
    if (!postfix.drops_header("milter_header_checks", header)) continue;
    found.push_back(
        {fault, fmt::format("milter_header_checks drops the header {}", header.substr(0, header.find(':'))),
         fmt::format("take that rule out of {}, then postfix reload",
                     postfix.values.at("milter_header_checks"))});
  }
  return found;
}

// The site's own servers send without a login, so their outgoing mail would be marked.
Diagnoses check_own_networks(const Settings& settings, const PostfixConfig& postfix) {
  std::vector<std::string> scored;
  for (const std::string& item : list_items(postfix.values.at("mynetworks"))) {
    const std::optional<Network> network = Network::try_parse(item);
    if (network && !is_loopback(network->base) && !network->is_within(settings.trusted_networks))
      scored.push_back(network->text());
  }
  if (scored.empty()) return {};
  for (const Network& trusted : settings.trusted_networks) scored.push_back(trusted.text());
  return {{advice,
           "mail from clients in mynetworks is scored, and may be marked, unless they log in",
           "leave out any that pass on mail from outside, and put this line in nbmilter.yaml",
           {fmt::format(R"(trusted_networks: ["{}"])", fmt::join(scored, R"(", ")"))}}};
}

// Pasted without -c, a fix would change the default instance.
void aim_at_instance(std::string& fix, const std::string& config_folder) {
  const std::string option = " -c " + shell_word(config_folder);
  for (const std::string_view command : {"postconf -", "postfix reload"}) {
    for (size_t at = fix.find(command); at != std::string::npos;
         at = fix.find(command, at + option.size() + command.size()))
      fix.insert(at + command.find(' '), option);
  }
}

}  // namespace

Diagnoses check_postfix(const Settings& settings, const std::string& config_folder) {
  const auto postfix = read_postfix_config(config_folder);
  if (!postfix) {
    Diagnoses found = {{warning, "neither Postfix nor Sendmail is installed, so no MTA was checked",
                        "send the GTUBE message through your MTA"}};
    append(found, check_other_filters(settings, {}));
    return found;
  }
  if (postfix->entrances.empty()) {
    return {{fault, "it runs no smtpd, so it takes no mail to filter", "enable the smtp line in master.cf"}};
  }
  Diagnoses found;
  for (const PostfixService& entrance : postfix->entrances)
    append(found, check_route(settings, *postfix, entrance));
  append(found, check_verdict_is_kept(settings, *postfix));
  append(found, check_own_networks(settings, *postfix));
  if (!config_folder.empty()) {
    for (Diagnosis& diagnosis : found) aim_at_instance(diagnosis.fix, config_folder);
  }
  return found;
}

}  // namespace nbmilter
