#include "config/loader.h"

namespace nbmilter {
Settings load_settings(const std::filesystem::path& /*path*/) {
  throw std::logic_error("not built yet");
}
}  // namespace nbmilter
