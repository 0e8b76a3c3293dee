#include "config/nearest_name.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Characters to insert and delete. Without substitution, "reject" is nearer to "reject_text" than to "prior".
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    size_t diagonal = row[0]++;
    for (size_t at = 1; at < row.size(); ++at) {
      const size_t distance = to_lower(c) == to[at - 1] ? diagonal : std::min(row[at], row[at - 1]) + 1;
      diagonal = std::exchange(row[at], distance);
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names) {
  return *std::ranges::min_element(names, {}, [&](std::string_view name) {
    return static_cast<double>(edit_distance(word, name)) / static_cast<double>(word.size() + name.size());
  });
}

size_t index_of_key(const Value& entry, std::span<const std::string_view> names) {
  if (const auto found = std::ranges::find(names, entry.key); found != names.end()) {
    return static_cast<size_t>(found - names.begin());
  }
  throw BadValue(entry.line, fmt::format("unknown setting \"{}\"; the nearest is \"{}\"", entry.key,
                                         nearest_name(entry.key, names)));
}

}  // namespace nbmilter
