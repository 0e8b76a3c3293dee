#pragma once

#include <filesystem>
#include <string>

#include "config/settings.h"

namespace nbmilter {

// Both throw a Failure that gives the file, the line and the cause.
Settings load_settings(const std::filesystem::path& path);
// `path` names the text in errors, and a relative state_dir starts from its folder.
Settings parse_settings(const std::string& text, const std::filesystem::path& path);

}  // namespace nbmilter
