#pragma once

#include <fcntl.h>

#include "core/os/files.h"
#include "daemon/site/privileges.h"

namespace nbmilter {

// Only its owner may read it, since it tells of the site's mail.
inline void write_report(const std::filesystem::path& path, std::string_view html) {
  Descriptor page;
  as_caller([&] { page = open_file(path, O_WRONLY | O_CREAT | O_TRUNC, 0600); });
  write_all(page.get(), html, path);
}

}  // namespace nbmilter
