#include "core/mail/excerpt.h"

#include "core/mail/date.h"
#include "core/text/ascii.h"

namespace nbmilter {

std::string_view Excerpt::body() const {
  const std::string_view all = bytes;
  if (all.starts_with('\n')) return all.substr(1);
  const size_t gap = find_text(all, "\n\n");
  return gap == std::string_view::npos ? std::string_view() : all.substr(gap + 2);
}

std::vector<Field> Excerpt::fields() const {
  std::vector<Field> fields;
  fields.reserve(32);
  for (std::string_view rest = bytes; !rest.empty() && rest.front() != '\n';) {
    std::string_view line = take_until(rest, '\n');
    const std::string_view name = take_until(line, ':');
    fields.push_back({name, trim(line)});
  }
  return fields;
}

std::string_view first_value(const std::vector<Field>& fields, std::string_view name) {
  for (const Field& field : fields) {
    if (equal_ignoring_case(field.name, name)) return field.value;
  }
  return {};
}

std::optional<int64_t> Excerpt::date() const {
  return parse_date(field("date"));
}

}  // namespace nbmilter
