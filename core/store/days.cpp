#include "core/store/days.h"

#include <fmt/chrono.h>

#include <ctime>

namespace nbmilter {

Day local_day(Timestamp time) {
  const std::time_t seconds = time / kSecond;
  std::tm local{};
  localtime_r(&seconds, &local);
  return (time + local.tm_gmtoff * kSecond) / kDay;
}

std::string format_day(Day day) {
  return fmt::format("{:%F}", fmt::gmtime(day * (kDay / kSecond)));
}

}  // namespace nbmilter
