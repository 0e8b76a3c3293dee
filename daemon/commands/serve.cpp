#include "daemon/commands/command.h"
#include "daemon/service/server.h"

namespace nbmilter {

Action serve_command(Arguments& arguments) {
  arguments.examples(
      "SIGHUP and SIGUSR1 reload the config and the model. SIGTERM lets messages in flight finish.");
  return [](Invocation invocation) -> int {
    // A config file that vanishes later is an error, not a return to the defaults.
    invocation.config_was_named =
        invocation.config_was_named || std::filesystem::exists(invocation.config_path);
    serve([&] { return invocation.settings(); });
  };
}

}  // namespace nbmilter
