#include "core/features/shapes.h"

#include <array>
#include <utility>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kShapedBytes = 100;

}  // namespace

std::string shape_of(std::string_view value, bool keep_runs, size_t most) {
  static constexpr auto kKinds = [] {
    std::array<char, 256> kinds{};
    for (size_t byte = 0; byte < kinds.size(); ++byte) {
      const auto c = static_cast<char>(byte);
      kinds[byte] = is_upper(c) ? 'A' : is_lower(c) ? 'a' : is_digit(c) ? '9' : is_ascii(c) ? c : '#';
    }
    return kinds;
  }();
  std::array<char, kShapedBytes> shape;
  size_t size = 0;
  char previous = 0;
  for (const char c : value.substr(0, shape.size())) {
    shape[size] = kKinds[static_cast<uint8_t>(c)];
    const bool starts_run = std::exchange(previous, shape[size]) != shape[size];
    size += keep_runs || starts_run ? 1 : 0;
    if (size == most) break;
  }
  return {shape.data(), size};
}

std::string run_lengths(std::string_view value) {
  std::string shape;
  size_t run = 0;
  for (const char c : value.substr(0, kShapedBytes)) {
    if (is_alphanumeric(c)) {
      ++run;
      continue;
    }
    if (run > 0) shape += std::to_string(std::exchange(run, 0));
    shape += c;
  }
  return shape + std::to_string(run);
}

}  // namespace nbmilter
