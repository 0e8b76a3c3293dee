#include "config/loader.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "config/nearest_name.h"
#include "config/setting_table.h"
#include "core/failure.h"
#include "core/os/files.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxFileBytes = 4 << 20;

void check_thresholds(const Value& file, const Settings& settings) {
  for (const Value& entry : file.children) {
    if ((entry.key == "reject_threshold" && settings.reject_threshold < settings.threshold) ||
        (entry.key == "quarantine_threshold" && settings.quarantine_threshold < settings.threshold)) {
      entry.refuse_text(
          fmt::format("is below threshold, which is {}; raise it or lower threshold", settings.threshold));
    }
  }
}

void check_header_names(const Value& file, const Settings& settings) {
  for (const Value& entry : file.children) {
    const auto is_same = [&](std::string_view name) { return equal_ignoring_case(name, entry.text); };
    if (entry.key.ends_with("_header") && std::ranges::count_if(settings.headers.all(), is_same) > 1) {
      entry.refuse_text("is the name of another header that nbmilter writes");
    }
  }
}

}  // namespace

Settings parse_settings(const std::string& text, const std::filesystem::path& path) {
  std::vector<std::string_view> names;
  for (const Setting& setting : setting_table()) names.push_back(setting.name);
  try {
    const Value file = parse_yaml(text);
    Settings settings;
    for (const Value& entry : file.children)
      setting_table()[index_of_key(entry, names)].read(entry, settings);
    check_thresholds(file, settings);
    check_header_names(file, settings);
    if (settings.state_dir.is_relative()) {
      settings.state_dir =
          (std::filesystem::absolute(path).parent_path() / settings.state_dir).lexically_normal();
    }
    return settings;
  } catch (const BadValue& bad) {
    throw Failure(EX_CONFIG, fmt::format("{}:{}: {}", path.string(), bad.line(), bad.what()));
  }
}

Settings load_settings(const std::filesystem::path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  std::string text;
  std::array<char, 16384> block;
  while (const size_t count = read_up_to(file.get(), block, path)) {
    text.append(block.data(), count);
    if (text.size() > kMaxFileBytes) {
      throw Failure(EX_CONFIG, fmt::format("{}: a config file can have at most 4 MB", path.string()));
    }
  }
  return parse_settings(text, path);
}

}  // namespace nbmilter
