// Takes the place of systemd.cpp in a build without libsystemd.
#include <cstdlib>

#include "daemon/service/log.h"
#include "daemon/service/systemd.h"

namespace nbmilter {

void tell_systemd(const std::string& state) {
  if (state != "READY=1" || std::getenv("NOTIFY_SOCKET") == nullptr) return;
  log(Level::error,
      "this nbmilter was built without systemd, and cannot say that it is ready; give its unit Type=exec, or "
      "build with -DNBMILTER_SYSTEMD=ON");
}

}  // namespace nbmilter
