// Which HTML elements are open, by as much of the standard's tree building as decides where a style ends.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/text/html_style.h"
#include "core/text/html_tokenizer.h"

namespace nbmilter {

struct Tag {
  enum class Flow : uint8_t { in_line, block, cell };

  uint8_t id = 0;  // unknown names share the ids that known ones leave
  Flow flow = Flow::in_line;
  bool is_void = false;
  HtmlContent content = HtmlContent::markup;

  static Tag named(std::string_view name);
};

// Each step takes constant time on average, whatever the nesting.
class OpenElements {
 public:
  const Appearance& appearance() const { return stack_.empty() ? page_ : stack_.back().appearance; }

  // Closes what a start tag ends by implication, as <li> ends the item before it.
  void make_way_for(Tag tag);
  void open(Tag tag, const Appearance& appearance);
  void close(Tag tag);
  void clear() { close_from(1); }

 private:
  struct Element {
    uint8_t id;
    uint16_t outer_position;  // of the next open element with this id
    Appearance appearance;
  };

  void close_within(uint8_t id, size_t scope_position);
  void close_from(size_t position);

  Appearance page_;
  std::vector<Element> stack_;
  std::array<uint16_t, 256> innermost_{};  // positions count from 1
};

}  // namespace nbmilter
