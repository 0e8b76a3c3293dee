// Which HTML elements are open, by as much of the standard's tree building as decides where a style ends.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/text/html_appearance.h"
#include "core/text/html_tag.h"

namespace nbmilter {

// What parts the text on the two sides of an element's edge: '\n', ' ' or 0.
char gap_at_edge(Tag tag, const Looks& looks);

// Each step takes constant time on average, whatever the nesting.
class OpenElements {
 public:
  size_t depth() const { return stack_.size(); }
  bool is_open(Tag::Id id) const { return innermost_[id] > 0; }
  Tag innermost() const { return stack_.empty() ? Tag() : stack_.back().tag; }
  // Of the parent that text, or an element with this tag, would get. What strays between a table's cells is
  // moved before the table.
  const Looks& parent_looks(Tag tag = {}) const;

  // Closes what a start tag ends by implication, as <li> ends the item before it.
  void make_way_for(Tag tag);
  // Opens again the formatting that was closed only because a block around it ended.
  bool has_formatting_to_reopen() const { return !unclosed_.empty() && unclosed_.back().cell == cell(); }
  void reopen_formatting();
  void open(Tag tag, std::span<const Declaration> style, const Looks& looks);
  // False if no such element was open.
  bool close(Tag tag);
  // The widest gap at the end of an element that was closed since the last call.
  char take_gap();

 private:
  struct Element {
    Tag tag;
    uint16_t outer_position;  // of the next open element with this id
    uint16_t block_position;  // of the innermost block that is this element or holds it
    uint32_t style_start;     // in styles_
    Looks looks;
  };
  struct Unclosed {
    Tag tag;
    size_t cell;
    Style style;
  };

  size_t cell() const { return std::max(innermost_[Tag::td], innermost_[Tag::caption]); }
  std::span<const Declaration> style_at(size_t position) const;
  void make_way_in_table(Tag tag);
  bool close_formatting(Tag tag);
  bool close_within(Tag::Id id, size_t scope_position);
  void close_from(size_t position);

  Looks page_;
  std::vector<Element> stack_;
  std::vector<Declaration> styles_;
  std::array<uint16_t, 256> innermost_{};  // positions count from 1
  std::vector<Unclosed> unclosed_;
  char gap_ = 0;
};

}  // namespace nbmilter
