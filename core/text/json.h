#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace nbmilter {

// Keeps the order of its keys, and writes NaN as null.
using Json = nlohmann::ordered_json;

// In ASCII, so that no control character from mail reaches a terminal. Broken UTF-8 becomes U+FFFD.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace nbmilter
