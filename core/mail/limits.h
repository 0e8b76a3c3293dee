// How much of a message is read. docs/scoring.md states these for users.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace nbmilter {

inline constexpr size_t kMaxDepth = 100;              // multiparts and messages inside each other
inline constexpr size_t kMaxParts = 500;              // parts described; the text of later ones still counts
inline constexpr size_t kMaxFieldBytes = 128 * 1024;  // one header field
inline constexpr size_t kMaxHeaderBytes = 64 * 1024;  // one header, besides the fields that are always kept
inline constexpr size_t kMaxBodyBytes = 1024 * 1024;  // text parts kept as sent; more is condensed
// Each of these layers decodes all that lies in it once more.
inline constexpr size_t kMaxEncodedMessages = 3;
inline constexpr size_t kMaxLureBytes = 128 * 1024;     // of one attachment that is kept
inline constexpr size_t kMaxAllLureBytes = 512 * 1024;  // of all of them, besides kMaxBodyBytes
// Visible text: this much each for the plain body, the HTML body, outranked halves and attached text, so none
// crowds out another.
inline constexpr size_t kMaxTextBytes = 128 * 1024;

// More than any record takes: the body, the header, and the fields that are always kept.
inline constexpr size_t kMaxRecordBytes = 4 * 1024 * 1024;

enum class Limit : uint8_t { depth, parts, header, size, text, style };
inline constexpr std::array<std::string_view, 6> kLimitNames = {"depth", "parts", "header",
                                                                "size",  "text",  "style"};

// The limits that one message went past.
class Limits {
 public:
  void add(Limit limit) { bits_ |= 1U << static_cast<unsigned>(limit); }
  void add(Limits others) { bits_ |= others.bits_; }
  bool has(Limit limit) const { return (bits_ >> static_cast<unsigned>(limit) & 1U) != 0; }
  bool any() const { return bits_ != 0; }

  // Such as "depth,text".
  std::string names() const;
  static Limits from_names(std::string_view names);

  bool operator==(const Limits&) const = default;

 private:
  unsigned bits_ = 0;
};

}  // namespace nbmilter
