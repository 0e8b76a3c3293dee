#include "config/interval.h"

#include <algorithm>
#include <array>

#include "config/number.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

using namespace std::chrono_literals;

struct Unit {
  char letter;
  std::chrono::seconds length;
};
constexpr std::array kUnits = {Unit{'h', 1h}, Unit{'m', 1min}, Unit{'s', 1s}};

}  // namespace

std::chrono::seconds parse_interval(std::string_view text) {
  for (const auto& [letter, length] : kUnits) {
    if (text.ends_with(letter))
      return length * parse_number<uint32_t>(trim(text.substr(0, text.size() - 1))).value_or(0);
  }
  return 0s;
}

std::string interval_text(std::chrono::seconds interval) {
  const Unit& unit =
      *std::ranges::find_if(kUnits, [&](const Unit& each) { return interval % each.length == 0s; });
  return std::to_string(interval / unit.length) + unit.letter;
}

}  // namespace nbmilter
