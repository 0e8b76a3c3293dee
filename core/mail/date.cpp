#include "core/mail/date.h"

#include <ctime>
#include <string>

#include "core/text/ascii.h"

namespace nbmilter {

std::optional<int64_t> parse_date(std::string_view value) {
  const std::string text(std::ranges::find_if(value, is_digit), value.end());  // without the weekday
  std::tm time{};
  // The program never leaves the C locale, so the months' names are English.
  const char* rest = strptime(text.c_str(), "%d %b %Y %H:%M", &time);
  if (rest == nullptr) return std::nullopt;
  if (const int year = time.tm_year + 1900; year < 1000) time.tm_year = year < 50 ? year + 100 : year;
  if (const char* after_seconds = strptime(rest, ":%S", &time)) rest = after_seconds;
  strptime(rest, " %z", &time);
  const int64_t zone = time.tm_gmtoff;
  return timegm(&time) - zone;
}

}  // namespace nbmilter
