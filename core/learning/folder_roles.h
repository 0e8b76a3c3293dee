#pragma once

#include <cstdint>
#include <string_view>

#include "core/learning/learning_settings.h"

namespace nbmilter {

enum class FolderRole : uint8_t { inbox, archive, junk, trash, other };

// What a folder is for, by its UTF-8 name. Levels are separated by "." or "/", and a folder inside Junk,
// Trash or the archive is part of it.
FolderRole role_of_folder(std::string_view name, const LearningSettings& settings);

}  // namespace nbmilter
