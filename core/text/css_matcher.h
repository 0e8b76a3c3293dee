#pragma once

#include <string_view>
#include <vector>

#include "core/text/css_sheet.h"

namespace nbmilter {

// Finds the rules for each element of a document, in the order of their start tags. It remembers which steps
// of each selector the open elements have matched, so it never walks up the tree.
class SelectorMatcher {
 public:
  // `sheet` must outlive it.
  explicit SelectorMatcher(const StyleSheet& sheet) : sheet_(sheet) {}

  // Call it before each piece of the document, with the sheet as it will be for that piece. The work allowed
  // grows with the bytes, which keeps the time linear.
  void prepare_for(size_t bytes);

  void begin_element(std::string_view name);
  void attribute(std::string_view name, std::string_view value);
  // Adds what the rules declare to `style`. The root's depth is 1.
  void match(size_t depth, Style& style);
  // Forgets the elements that are deeper than `depth`.
  void close_to(size_t depth);

  // No more rules are applied, since there were too many.
  bool has_given_up() const { return has_given_up_ || !sheet_.is_complete(); }

 private:
  // Elements are numbered from 1 in the order of their start tags.
  struct Place {
    uint32_t depth = 0;
    uint32_t number = 0;
  };
  // Of the elements that match a step.
  struct Progress {
    Place innermost_open;
    Place last_closed;
  };
  struct Undo {
    uint32_t step;
    Place outer;
  };

  bool is_idle() const { return sheet_.steps().empty() || has_given_up(); }
  bool spend(size_t work);
  bool matches(uint32_t step, size_t depth) const;
  void apply(const StyleSheet::Step& step, Style& style);

  const StyleSheet& sheet_;
  size_t work_left_ = 0;
  bool has_given_up_ = false;
  std::vector<Progress> progress_;  // for each step
  std::vector<Undo> undo_;
  std::vector<uint32_t> latest_at_depth_;
  uint32_t elements_ = 0;

  // The element being read.
  std::vector<SelectorKey> keys_;
  std::vector<uint32_t> matched_;
  bool has_class_ = false;
  bool has_id_ = false;
};

}  // namespace nbmilter
