#include "core/text/html_conditions.h"

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxCondition = 100;

// Removes it, and returns it without blanks and parentheses. Empty if the comment has none.
std::string take_condition(std::string_view& comment) {
  if (!starts_ignoring_case(comment, "[if")) return {};
  std::string condition = lower_case(take_until(comment, '>').substr(0, kMaxCondition));
  std::erase_if(condition, [](char c) { return is_space(c) || c == '('; });
  return condition;
}

bool is_against_outlook(std::string_view condition) {
  return condition.starts_with("[if!mso") || condition.starts_with("[if!gtemso");
}

// "<!-->" ends a comment, and leaves this much in it.
bool is_blank(std::string_view html) {
  return html.find_first_not_of("<!- \t\n") == std::string_view::npos;
}

}  // namespace

std::string_view html_for_outlook(std::string_view comment) {
  const std::string condition = take_condition(comment);
  return condition.empty() || is_against_outlook(condition) || is_blank(comment) ? "" : comment;
}

bool shuts_out_outlook(std::string_view comment) {
  return is_against_outlook(take_condition(comment)) && is_blank(comment);
}

}  // namespace nbmilter
