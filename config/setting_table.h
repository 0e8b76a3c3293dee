#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "config/settings.h"
#include "config/value.h"

namespace nbmilter {

// What it takes for a changed setting to take effect.
enum class Applies : uint8_t { reload, restart, training };

struct Setting {
  std::string_view name;
  Applies applies;
  // Throws BadValue.
  std::function<void(const Value&, Settings&)> read;
  // As YAML. For Settings{} this is the default.
  std::function<std::string(const Settings&)> show;
  std::function<void(const Settings& from, Settings& to)> copy;
};

std::span<const Setting> setting_table();

}  // namespace nbmilter
