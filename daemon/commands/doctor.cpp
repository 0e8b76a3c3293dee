#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/failure.h"
#include "core/text/escape.h"
#include "daemon/commands/command.h"
#include "daemon/doctor/checks.h"

namespace nbmilter {
namespace {

using enum Diagnosis::Grade;

// Prints what the check finds and returns the count of faults. `fix` is for when the check itself fails.
size_t run_check(std::string_view topic, const std::function<Diagnoses()>& check, const std::string& fix) {
  constexpr std::array kGrades = {"ok", "advice", "warning", "FAULT"};
  Diagnoses found;
  try {
    found = check();
  } catch (const std::runtime_error& error) {
    found = {{fault, error.what(), fix}};
  }
  size_t faults = 0;
  for (const Diagnosis& diagnosis : found) {
    // Several of the MTA's entrances may share one cause.
    if (&*std::ranges::find(found, diagnosis) != &diagnosis) continue;
    fmt::print("{:8} {}: {}\n", kGrades[std::to_underlying(diagnosis.grade)], topic,
               printable(diagnosis.text));
    if (!diagnosis.fix.empty()) fmt::print("{:8} fix: {}\n", "", printable(diagnosis.fix));
    for (const std::string& line : diagnosis.lines) fmt::print("{:13} {}\n", "", printable(line));
    faults += diagnosis.grade == fault ? 1 : 0;
  }
  return faults;
}

int examine(const Invocation& invocation, const std::string& postfix_folder) {
  Settings settings;
  const auto check_config = [&]() -> Diagnoses {
    settings = invocation.settings();
    return {{ok, std::filesystem::exists(invocation.config_path) ? invocation.config_path.string()
                                                                 : "none, so the defaults apply"}};
  };
  if (run_check("config", check_config, "correct the file; man nbmilter.yaml lists the settings") > 0)
    return EX_CONFIG;

  const std::string fix = geteuid() == 0 ? "correct that, and run doctor again" : "run doctor as root";
  size_t faults =
      run_check("permissions", [&] { return check_permissions(settings, invocation.config_path); }, fix);
  faults += run_check("model", [&] { return check_model(settings); }, fix);
  faults += run_check("daemon", [&] { return check_daemon(settings); }, fix);
  if (mta_is_sendmail()) {
    faults += run_check("sendmail", [&] { return check_sendmail(settings); }, fix);
  } else {
    faults += run_check(
        "postfix", [&] { return check_postfix(settings, postfix_folder); },
        "run postfix check, or name the right folder with --postfix-config");
  }
  faults += run_check("dovecot", [&] { return check_dovecot(settings, invocation.config_path); }, fix);
  faults += run_check("learning", [&] { return check_learning(settings); }, fix);
  return faults == 0 ? EX_OK : EX_CONFIG;
}

}  // namespace

Action doctor_command(Arguments& arguments) {
  auto postfix_folder = std::make_shared<std::string>();
  arguments.text("--postfix-config", "DIR", *postfix_folder,
                 "The folder of main.cf (default: Postfix's own)");
  arguments.examples("Run it as root. It changes nothing, and exits 78 if it finds a fault.");
  return [postfix_folder](const Invocation& invocation) { return examine(invocation, *postfix_folder); };
}

}  // namespace nbmilter
