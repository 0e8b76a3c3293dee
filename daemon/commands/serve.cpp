#include "config/loader.h"
#include "daemon/commands/command.h"
#include "daemon/service/server.h"

namespace nbmilter {

Action serve_command(Arguments& arguments) {
  arguments.examples(
      "SIGHUP and SIGUSR1 reload the config and the model. SIGTERM lets messages in flight finish.");
  return [](const Invocation& invocation) -> int {
    const std::filesystem::path& path = invocation.config_path;
    if (!std::filesystem::exists(path)) serve([&] { return invocation.settings(); }, {});
    // If this file vanishes later, that is an error and no return to the defaults.
    serve([&] { return load_settings(path); }, path);
  };
}

}  // namespace nbmilter
