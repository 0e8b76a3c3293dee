#pragma once

#include <filesystem>
#include <string_view>

#include "config/settings.h"

namespace nbmilter {

inline constexpr std::string_view kDefaultConfigPath = "/etc/nbmilter/nbmilter.yaml";

// Throws a Failure that gives the file, the line and the cause.
Settings load_settings(const std::filesystem::path& path);

}  // namespace nbmilter
