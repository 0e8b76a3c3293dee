#include "core/mail/limits.h"

#include "core/text/ascii.h"

namespace nbmilter {

std::string Limits::names() const {
  std::string names;
  for (size_t index = 0; index < kLimitNames.size(); ++index) {
    if (!has(static_cast<Limit>(index))) continue;
    if (!names.empty()) names += ',';
    names += kLimitNames[index];
  }
  return names;
}

Limits Limits::from_names(std::string_view names) {
  Limits limits;
  while (!names.empty()) {
    const auto* found = std::ranges::find(kLimitNames, take_until(names, ','));
    if (found != kLimitNames.end()) limits.add(static_cast<Limit>(found - kLimitNames.begin()));
  }
  return limits;
}

}  // namespace nbmilter
