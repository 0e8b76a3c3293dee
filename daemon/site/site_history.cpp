#include "daemon/site/site_history.h"

#include "daemon/site/privileges.h"

namespace nbmilter {

std::unique_ptr<Database> open_site_history(const Settings& settings) {
  work_as_owner_of(settings.state_dir);
  if (!std::filesystem::exists(history_path(settings.state_dir))) return nullptr;
  return open_history(settings.state_dir, kLongTimeouts);
}

}  // namespace nbmilter
