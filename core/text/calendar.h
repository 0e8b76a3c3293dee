#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nbmilter {

// Takes what an invitation shows from a stream of iCalendar (RFC 5545): its title, description, place and
// addresses, a line each. It works on bytes, since a fold may cut a character in two.
class CalendarDecoder {
 public:
  // The result is valid until the next call.
  std::string_view decode(std::string_view bytes);
  // The description that Outlook shows in place of the plain one.
  const std::string& html() const { return html_; }

 private:
  enum class State : uint8_t { name, parameters, quoted, shown_value, html_value, skipped };

  void add(char c);
  void add_to_value(char c, std::string& value);
  State state_of_value() const;

  State state_ = State::name;
  std::string name_;
  bool is_binary_ = false;
  std::string parameters_end_;
  bool at_line_start_ = false;
  bool in_escape_ = false;
  std::string shown_;
  std::string html_;
};

}  // namespace nbmilter
