#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace nbmilter {

// How the store is fed and kept.
struct LearningSettings {
  // Folder names that count as Junk and as Trash besides the usual ones.
  std::vector<std::string> junk_folders;
  std::vector<std::string> trash_folders;
  size_t retain_days = 730;
  size_t retain_messages = 100000;
  size_t keep_models = 5;
};

}  // namespace nbmilter
