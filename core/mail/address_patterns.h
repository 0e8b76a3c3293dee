#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace nbmilter {

// The patterns in the settings that match one address, the most specific last: "ann@", "ann+x@",
// "@example.org", "ann@example.org" and "ann+x@example.org".
class AddressPatterns {
 public:
  explicit AddressPatterns(std::string_view address);

  const std::array<std::string, 5>& all() const { return patterns_; }
  // The address without its extension.
  const std::string& mailbox() const { return patterns_[3]; }
  bool is_in(std::span<const std::string> list) const;

 private:
  std::array<std::string, 5> patterns_;
};

}  // namespace nbmilter
