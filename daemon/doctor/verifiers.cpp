#include "daemon/doctor/verifiers.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "core/os/host_name.h"
#include "core/text/ascii.h"
#include "daemon/doctor/milter_programs.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;
using enum Verifier::Program;

constexpr const char* kRspamdConfig = "/etc/rspamd/local.d/milter_headers.conf";

// One OpenDKIM or OpenDMARC, which are configured alike.
class Instance {
 public:
  Instance(fs::path config, const std::string& socket) : config_(std::move(config)) {
    for (const std::string& text : pieces_of(config_, '\n')) {
      const std::string_view line = trim(std::string_view(text).substr(0, text.find('#')));
      const std::string_view key(line.begin(), std::ranges::find_if(line, is_space));
      options_[lower_case(key)] = trim(line.substr(key.size()));
    }
    if (!socket.empty()) options_["socket"] = socket;
  }

  const fs::path& config() const { return config_; }
  std::string option(const std::string& key, const std::string& otherwise = {}) const {
    return options_.contains(key) ? options_.at(key) : otherwise;
  }
  bool is_on(const std::string& key) const { return option(key).find_first_of("yYtT1") == 0; }

 private:
  fs::path config_;
  std::map<std::string, std::string> options_;
};

// Those that run, and then the one that Debian's package would start.
std::vector<Instance> instances_of(std::string_view program, std::string_view config_option) {
  const std::string usual_config = fmt::format("/etc/{}.conf", program);
  std::vector<Instance> instances;
  for (const CommandLine& line : command_lines_of(program))
    instances.emplace_back(line.argument(config_option, usual_config), line.argument("-p"));
  instances.emplace_back(usual_config, "");
  return instances;
}

std::optional<Instance> instance_at(const std::string& socket, std::vector<Instance> instances) {
  for (Instance& instance : instances) {
    if (is_same_socket(instance.option("socket"), socket)) return std::move(instance);
  }
  return std::nullopt;
}

Verifier described(Verifier::Program program, const Instance& instance, const std::string& mta_name) {
  const std::string server = instance.option("authservid", mta_name);
  return {program, instance.config(), lower_case(server == "HOSTNAME" ? host_name() : server), {}, {}};
}

Verifier described_opendkim(const Instance& instance, const std::string& mta_name) {
  Verifier verifier = described(opendkim, instance, mta_name);
  if (!instance.option("mode", "sv").contains('v')) verifier.to_make_it_verify = "set Mode sv";
  const std::string cleared = lower_case(instance.option("removearfrom", verifier.server));
  if (instance.is_on("keepauthresults")) {
    verifier.to_remove_forgeries = "remove KeepAuthResults and set RemoveARAll yes";
  } else if (!instance.is_on("removearall")) {
    verifier.to_remove_forgeries = "set RemoveARAll yes";
  } else if (!cleared.contains(verifier.server)) {
    verifier.to_remove_forgeries = fmt::format("add {} to RemoveARFrom", verifier.server);
  }
  verifier.removes_forgeries = verifier.to_remove_forgeries.empty();
  return verifier;
}

Verifier described_rspamd(const std::string& mta_name) {
  const auto turns_it_on = [](const std::string& line) {
    return line.substr(0, line.find('#')).contains("authentication-results");
  };
  const bool writes = std::ranges::any_of(pieces_of(kRspamdConfig, '\n'), turns_it_on);
  return {rspamd,
          kRspamdConfig,
          lower_case(mta_name),
          writes ? "" : "set use = [\"authentication-results\"];",
          {}};
}

}  // namespace

std::string_view Verifier::name() const {
  constexpr std::array kNames = {"OpenDKIM", "OpenDMARC", "rspamd"};
  return kNames[std::to_underlying(program)];
}

std::optional<Verifier> verifier_at(const std::string& socket, const std::string& mta_name) {
  if (const auto instance = instance_at(socket, instances_of("opendkim", "-x")))
    return described_opendkim(*instance, mta_name);
  if (const auto instance = instance_at(socket, instances_of("opendmarc", "-c")))
    return described(opendmarc, *instance, mta_name);
  if (is_rspamd(socket)) return described_rspamd(mta_name);
  return std::nullopt;
}

}  // namespace nbmilter
