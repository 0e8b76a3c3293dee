// Checks on the way of a report from Dovecot to the store, and on the rule that files spam.
#include <fmt/format.h>
#include <grp.h>
#include <unistd.h>

#include <algorithm>

#include "config/install_paths.h"
#include "config/loader.h"
#include "core/os/files.h"
#include "core/store/spool.h"
#include "core/text/ascii.h"
#include "daemon/console/times.h"
#include "daemon/doctor/account.h"
#include "daemon/doctor/checks.h"
#include "daemon/doctor/dovecot_config.h"
#include "daemon/site/running_daemon.h"
#include "daemon/site/service_manager.h"
#include "daemon/site/site_store.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;
using enum Diagnosis::Grade;

constexpr const char* kDovecotConfig = "/etc/dovecot/dovecot.conf";
constexpr const char* kReportGroup = "nbmilter-report";
constexpr const char* kSnippetInForce = "/etc/dovecot/conf.d/95-nbmilter.conf";

std::string copy_snippet(bool is_2_3) {
  return fmt::format(
      "apt install dovecot-sieve && cp {}/dovecot/{}/95-nbmilter.conf /etc/dovecot/conf.d/ "
      "&& systemctl restart dovecot",
      kSnippetFolder, is_2_3 ? "2.3" : "2.4");
}

// Each version refuses to start with the section that the other's snippet has.
bool has_other_versions_snippet(bool is_2_3) {
  return fs::exists(kSnippetInForce) &&
         read_file(kSnippetInForce).contains(is_2_3 ? "\nsieve_script " : "\nplugin {");
}

std::string in_config(const std::string& change) {
  return change + " in Dovecot's configuration, and reload Dovecot";
}

void check_plugins(const DovecotSettings& imap, bool is_current, Diagnoses& found) {
  const auto require = [&](const std::string& name, const std::string& word, const std::string& sign = "") {
    if (imap.lists(name, word)) return;
    found.push_back({fault, fmt::format("reports are lost, since {} lacks {} for IMAP", name, word),
                     in_config(fmt::format("add {}{} to {}", sign, word, name))});
  };
  const auto require_extension = [&](const std::string& extension) {
    if (!imap.lists("sieve_extensions", extension))
      require("sieve_global_extensions", extension, imap.is_2_3() ? "+" : "");
  };
  if (!fs::exists(fs::path(imap.value("mail_plugin_dir")) / "lib95_imap_sieve_plugin.so"))
    found.push_back({fault, "its Sieve plugins are not installed", "apt install dovecot-sieve"});
  require("mail_plugins", "imap_sieve");
  require("sieve_plugins", "sieve_imapsieve");
  require("sieve_plugins", "sieve_extprograms");
  require("mail_access_groups", kReportGroup);
  require_extension("vnd.dovecot.pipe");
  if (is_current) require_extension("vnd.dovecot.environment");
}

// What `learn` needs when Dovecot runs it, as any mail user with the one group more.
void check_files(const DovecotSettings& imap, const Settings& settings, const fs::path& config_path,
                 Diagnoses& found) {
  const group* reporters = getgrnam(kReportGroup);
  if (reporters == nullptr) {
    found.push_back({fault, fmt::format("there is no group {}", kReportGroup), "systemd-sysusers"});
    return;
  }
  const Account reporter{"", static_cast<uid_t>(-1), {reporters->gr_gid}};
  const fs::path program = fs::path(imap.value("sieve_pipe_bin_dir")) / "nbmilter-report";
  if (!program.is_absolute() || !reporter.obstacle(program, R_OK | X_OK).empty()) {
    found.push_back({fault, fmt::format("reports are lost, since it cannot run {}", program.string()),
                     fmt::format("copy {}/dovecot/nbmilter-report into sieve_pipe_bin_dir, with mode 755",
                                 kSnippetFolder)});
  }
  if (fs::weakly_canonical(config_path) != fs::weakly_canonical(kDefaultConfigPath)) {
    found.push_back({warning, fmt::format("its reports follow {}, not this config", kDefaultConfigPath),
                     fmt::format("make that a link to {}", fs::absolute(config_path).string())});
  } else if (const fs::path obstacle = reporter.obstacle(config_path, R_OK);
             fs::exists(config_path) && !obstacle.empty()) {
    found.push_back({fault,
                     fmt::format("reports are lost, since its users cannot read {}", kDefaultConfigPath),
                     fmt::format("chmod a+rX {}", obstacle.string())});
  }
  const fs::path spool = fs::weakly_canonical(settings.state_dir / "reports");
  if (const fs::path obstacle = reporter.obstacle(spool, W_OK | X_OK); !obstacle.empty()) {
    found.push_back({fault,
                     fmt::format("reports are lost, since its users cannot write to {}", spool.string()),
                     obstacle == spool
                         ? fmt::format("install -d -o nbmilter -g {} -m 770 {}", kReportGroup, spool.string())
                         : fmt::format("chmod a+x {}", obstacle.string())});
  }
}

// A regular expression for report.sieve. A dot stands for any punctuation, so for either separator too.
std::string pattern_of(const std::vector<std::string>& folders) {
  std::string pattern;
  for (const std::string& folder : folders) {
    if (!pattern.empty()) pattern += '|';
    for (const char c : folder)
      pattern += is_alphanumeric(c) || !is_ascii(c) || c == ' ' || c == '-' ? c : '.';
  }
  return pattern;
}

// Sieve cannot read our config, so Dovecot's repeats three settings.
void check_names(const DovecotSettings& imap, const Settings& settings, Diagnoses& found) {
  const auto compare = [&](const std::string& setting, const std::string& ours, const std::string& usual,
                           std::string_view harm) {
    const std::string section = imap.is_2_3() ? "plugin" : "sieve_environment";
    const std::string name = (imap.is_2_3() ? "sieve_env_nbmilter_" : "nbmilter_") + setting;
    const std::string theirs = imap.value(section + "/" + name);
    if (equal_ignoring_case(theirs.empty() ? usual : theirs, ours)) return;
    found.push_back({fault, fmt::format("it does not follow {}, so {}", setting, harm),
                     fmt::format("put `{} = {}` into the {} section of {}, and reload Dovecot", name, ours,
                                 section, kSnippetInForce)});
  };
  const HeaderNames usual;
  compare("flag_header", settings.headers.flag, usual.flag, "marked spam reaches the inbox");
  compare("status_header", settings.headers.status, usual.status,
          "it reads another header, which senders can forge");
  compare("junk_folders", pattern_of(settings.folders.junk), "", "it reports from the wrong folders");
}

void check_filing(bool is_2_3, Diagnoses& found) {
  const DovecotSettings lmtp(is_2_3, "lmtp");
  const bool has_sieve =
      lmtp.lists("mail_plugins", "sieve") || DovecotSettings(is_2_3, "lda").lists("mail_plugins", "sieve");
  if (has_sieve && lmtp.runs_on_delivery("file-spam.sieve")) return;
  found.push_back(
      {warning, "it does not run nbmilter's rule that files spam into Junk",
       in_config("unless you have a rule of your own, name file-spam.sieve and set the mail_plugins of "
                 "LMTP as 95-nbmilter.conf does")});
}

Diagnosis last_report(const Settings& settings) {
  if (Spool(settings.state_dir).has_reports() && !find_running_daemon(settings.state_dir)) {
    return {warning, "reports wait for the daemon to take them to the store", to_start_daemon()};
  }
  const auto store = open_store_to_inspect(settings);
  const Timestamp at =
      store ? store->integer(
                  "SELECT coalesce(max(seen_at), 0) FROM labels WHERE reported = 1 AND reporter <> ''")
            : 0;
  if (at == 0) return {ok, "the store has no report from a user yet"};
  return {ok, fmt::format("the last report from a user came at {}, {} ago", format_time(at),
                          format_age(std::max<Timestamp>(0, current_time() - at)))};
}

}  // namespace

Diagnoses check_dovecot(const Settings& settings, const fs::path& config_path) {
  // Either may stay behind when Dovecot is removed.
  if (!fs::exists(kDovecotConfig) || !fs::exists(kDoveconf)) return {};
  const bool is_2_3 = is_dovecot_2_3();
  if (has_other_versions_snippet(is_2_3)) {
    return {{fault,
             fmt::format("it cannot start, since {} is for another version of Dovecot", kSnippetInForce),
             copy_snippet(is_2_3)}};
  }
  const DovecotSettings imap(is_2_3, "imap");
  const bool is_current = imap.runs_on_imap_events("report.sieve");
  if (!is_current && !imap.runs_on_imap_events("report-spam.sieve")) {
    return {{warning, "no rule in force tells nbmilter what users move to Junk", copy_snippet(is_2_3)}};
  }
  Diagnoses found;
  check_plugins(imap, is_current, found);
  check_files(imap, settings, config_path, found);
  if (is_current) {
    check_names(imap, settings, found);
  } else {
    found.push_back({warning,
                     "it has the rules of 0.1.0, which know only X-Spam-Flag and moves to and from Junk",
                     copy_snippet(is_2_3)});
  }
  check_filing(is_2_3, found);
  if (found.empty()) found.push_back({ok, "it is set up to file spam and to pass on users' reports"});
  try {
    found.push_back(last_report(settings));
  } catch (const std::runtime_error& error) {
    found.push_back({warning, fmt::format("the time of the last report is unknown: {}", error.what())});
  }
  return found;
}

}  // namespace nbmilter
