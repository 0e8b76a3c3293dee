#include "core/text/calendar.h"

#include <array>
#include <utility>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxPropertyName = 20;
constexpr size_t kMaxHtml = 256 * 1024;

constexpr auto kShownNames = std::to_array<std::string_view>(
    {"summary", "description", "location", "comment", "url", "attach", "contact"});

}  // namespace

std::string_view CalendarDecoder::decode(std::string_view bytes) {
  shown_.clear();
  for (const char c : bytes) {
    if (c == '\r') continue;
    if (std::exchange(at_line_start_, c == '\n')) {
      if (c == ' ' || c == '\t') continue;
      if (state_ == State::shown_value) shown_ += '\n';
      state_ = State::name;
      name_.clear();
      parameters_end_.clear();
      is_binary_ = in_escape_ = false;
    }
    if (c != '\n') add(c);
  }
  return shown_;
}

void CalendarDecoder::add(char c) {
  switch (state_) {
    case State::name:
      if (c == ':' || c == ';') {
        state_ = c == ':' ? state_of_value() : State::parameters;
      } else if (name_.size() < kMaxPropertyName) {
        name_ += to_lower(c);
      }
      break;
    case State::parameters:
      if (parameters_end_.size() == kMaxPropertyName) parameters_end_.erase(0, 1);
      parameters_end_ += to_lower(c);
      is_binary_ = is_binary_ || (name_ == "attach" && parameters_end_.ends_with("encoding=b"));
      if (c == ':' || c == '"') state_ = c == ':' ? state_of_value() : State::quoted;
      break;
    case State::quoted:
      if (c == '"') state_ = State::parameters;
      break;
    case State::shown_value:
      add_to_value(c, shown_);
      break;
    case State::html_value:
      if (html_.size() < kMaxHtml) add_to_value(c, html_);
      break;
    case State::skipped:
      break;
  }
}

void CalendarDecoder::add_to_value(char c, std::string& value) {
  if (std::exchange(in_escape_, false)) {
    value += to_lower(c) == 'n' ? '\n' : c;
  } else if (c == '\\') {
    in_escape_ = true;
  } else {
    value += c;
  }
}

CalendarDecoder::State CalendarDecoder::state_of_value() const {
  if (name_ == "x-alt-desc") return State::html_value;
  return !is_binary_ && std::ranges::contains(kShownNames, name_) ? State::shown_value : State::skipped;
}

}  // namespace nbmilter
