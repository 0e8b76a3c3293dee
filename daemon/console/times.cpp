#include "daemon/console/times.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>
#include <limits>

namespace nbmilter {
namespace {

struct Unit {
  std::string_view name;
  Timestamp length;
};
constexpr std::array kUnits = {Unit{"day", kDay}, Unit{"hour", 3600 * kSecond}, Unit{"minute", 60 * kSecond},
                               Unit{"second", kSecond}};

}  // namespace

std::string format_time(Timestamp time) {
  const std::time_t seconds = time / kSecond;
  std::tm local{};
  localtime_r(&seconds, &local);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%T", &local)};
}

std::string format_age(Timestamp age) {
  const Unit& unit = *std::find_if(kUnits.begin(), kUnits.end() - 1,
                                   [age](const Unit& larger) { return age >= 2 * larger.length; });
  const Timestamp count = std::max<Timestamp>(age, 0) / unit.length;
  return fmt::format("{} {}{}", count, unit.name, count == 1 ? "" : "s");
}

Timestamp parse_time(const std::string& text, Timestamp now) {
  uint16_t count = 0;
  const auto [suffix, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  for (const Unit& unit : kUnits) {
    if (error == std::errc() && suffix == unit.name.substr(0, 1)) return now - count * unit.length;
  }
  for (const char* form : {"%F", "%FT%R", "%FT%T", "%F %R", "%F %T"}) {
    std::tm local{};
    local.tm_isdst = -1;
    const char* rest = strptime(text.c_str(), form, &local);
    const int day = local.tm_mday;
    if (rest == nullptr || *rest != '\0' || local.tm_year < 70) continue;
    const std::time_t seconds = std::mktime(&local);
    if (local.tm_mday == day) return seconds * kSecond;
  }
  throw Failure(EX_USAGE,
                fmt::format("\"{}\" is not a time; write 2027-01-31, 2027-01-31T14:05, or an age such "
                            "as 90m, 12h or 7d",
                            text));
}

std::pair<Timestamp, Timestamp> parse_span(const std::string& since, const std::string& until,
                                           Timestamp now) {
  const Timestamp start = since.empty() ? 0 : parse_time(since, now);
  const Timestamp end = until.empty() ? std::numeric_limits<Timestamp>::max() : parse_time(until, now);
  if (start >= end) throw Failure(EX_USAGE, "--since must be before --until");
  return {start, end};
}

}  // namespace nbmilter
