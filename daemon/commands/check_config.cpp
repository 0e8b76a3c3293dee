#include <fmt/format.h>
#include <sysexits.h>

#include "config/setting_table.h"
#include "core/text/escape.h"
#include "daemon/commands/command.h"
#include "daemon/console/output.h"

namespace nbmilter {

Action check_config_command(Arguments& arguments) {
  auto show = std::make_shared<bool>();
  arguments.flag("--show", *show, "Print every setting as it was understood, defaults included");
  return [show](const Invocation& invocation) {
    const Settings settings = invocation.settings();
    if (*show) {
      for (const Setting& setting : setting_table())
        fmt::print("{}: {}\n", setting.name, setting.show(settings));
    } else {
      fmt::print(
          "{}: {}\n", printable(invocation.config_path.string()),
          std::filesystem::exists(invocation.config_path) ? "ok" : "no such file, so the defaults apply");
    }
    if (settings.from_lists.allow_anyone() && settings.authentication_servers.empty()) {
      complain(
          "allowed_from allows only verified mail, and authentication_servers names no verifier, so it has "
          "no effect; `nbmilter doctor` prints the line to add");
    }
    return EX_OK;
  };
}

}  // namespace nbmilter
