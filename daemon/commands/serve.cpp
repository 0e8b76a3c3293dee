#include "daemon/commands/command.h"

namespace nbmilter {
Action serve_command(Arguments& /*arguments*/) {
  return [](const Invocation&) -> int { throw std::logic_error("not built yet"); };
}
}  // namespace nbmilter
