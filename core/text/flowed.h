#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// Joins the lines of a stream of format=flowed text with delsp=yes (RFC 3676), in which a space at a line's
// end means that the line goes on, perhaps in the middle of a word.
class FlowedJoiner {
 public:
  // The result is valid until the next call.
  std::string_view join(std::string_view text);

 private:
  void add(char c);

  std::string joined_;
  std::string line_start_;  // after the quote marks, enough to know a signature's "-- "
  size_t quotes_ = 0;
  size_t quotes_to_join_ = 0;
  bool in_quote_marks_ = true;
  bool awaits_rest_ = false;  // the line before was flowed
  bool holds_space_ = false;
};

}  // namespace nbmilter
