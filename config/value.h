#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

class BadValue : public std::runtime_error {
 public:
  BadValue(int line, const std::string& cause) : std::runtime_error(cause), line_(line) {}

  int line() const { return line_; }

 private:
  int line_;
};

// A piece of the config file, as written.
struct Value {
  enum class Shape : uint8_t { blank, text, list, map };

  Shape shape = Shape::blank;
  int line = 1;
  std::string key;  // that it stands under
  std::string text;
  std::vector<Value> children;

  // Both throw BadValue, with the key before the cause. `refuse_text` quotes the text too.
  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void refuse_text(std::string_view cause) const;
  // Throws BadValue for a list or a map.
  const std::string& single() const;
};

// Gives a map without repeated keys. Throws BadValue.
Value parse_yaml(const std::string& file_text);

}  // namespace nbmilter
