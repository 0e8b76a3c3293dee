#include "core/text/flowed.h"

#include <utility>

namespace nbmilter {

std::string_view FlowedJoiner::join(std::string_view text) {
  joined_.clear();
  for (const char c : text) {
    if (c != '\r') add(c);
  }
  return joined_;
}

void FlowedJoiner::add(char c) {
  if (in_quote_marks_) {
    if (c == '>') {
      ++quotes_;
      if (!awaits_rest_) joined_ += c;
      return;
    }
    in_quote_marks_ = false;
    const bool goes_on = awaits_rest_ && quotes_ == quotes_to_join_;
    if (std::exchange(awaits_rest_, false) && !goes_on) joined_ += '\n';
    // One space at the start only keeps the line from being misread.
    if (c == ' ') {
      if (!goes_on) joined_ += c;
      return;
    }
  }
  if (c == '\n') {
    awaits_rest_ = std::exchange(holds_space_, false) && line_start_ != "-- ";
    if (!awaits_rest_) joined_ += c;
    quotes_to_join_ = std::exchange(quotes_, 0);
    in_quote_marks_ = true;
    line_start_.clear();
    return;
  }
  if (line_start_.size() < 4) line_start_ += c;
  if (std::exchange(holds_space_, c == ' ')) joined_ += ' ';
  if (c != ' ') joined_ += c;
}

}  // namespace nbmilter
