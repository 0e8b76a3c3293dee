#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/css_views.h"

namespace nbmilter {

// A hash of something that an element has: its tag name, a class, its id or a passed attribute test.
using SelectorKey = uint64_t;

// `sign` is '<', '.', '#' or '['.
SelectorKey selector_key(char sign, std::string_view name, bool ignores_case = false);

// Such as [href^="http"].
struct AttributeTest {
  bool passes(std::string_view actual) const;

  std::string name;
  char operation = 0;  // what stands before the '=', or that itself; 0 if any value will do
  std::string value;
  bool ignores_case = false;
  SelectorKey key = 0;
};

// What a selector asks of one element, such as "td.note".
struct Compound {
  // What the compound before it must match.
  enum class Relation : uint8_t { none, ancestor, parent, sibling_just_before, sibling_before };

  Relation relation = Relation::none;
  std::vector<SelectorKey> keys;
};

struct Selector {
  std::vector<Compound> compounds;
  std::vector<AttributeTest> tests;
  uint32_t specificity = 0;  // 15 bits
  // A pseudo-class is not worked out but taken to hold in the unusual view, and :hover and its kin in none.
  Views views = kAllViews;
};

// `css` has no comments. Nothing if it is not a selector that is known here.
std::optional<Selector> parse_selector(std::string_view css, bool ignores_case);

}  // namespace nbmilter
