#include "config/install_paths.h"

namespace nbmilter {

constexpr std::string_view kDefaultConfigPath = NBMILTER_CONFIG_FOLDER "/nbmilter.yaml";
constexpr std::string_view kDefaultStateDir = NBMILTER_STATE_FOLDER;
constexpr std::string_view kSnippetFolder = NBMILTER_SNIPPET_FOLDER;

}  // namespace nbmilter
