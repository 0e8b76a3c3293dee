#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "core/text/html_style.h"

namespace nbmilter {

// What a document's style sheets may do to each tag, as "body { background: #111 }" does. Whether a rule
// really applies is not worked out, so it can only keep text from passing for hidden, never hide any.
class TagRules {
 public:
  // `sheet` is in lower case.
  void add(std::string_view sheet);
  Doubts doubts_about(uint8_t tag_id) const;
  void clear() { doubts_.clear(); }

 private:
  void add_rule(std::string_view selectors, std::string_view declarations);

  std::map<uint8_t, Doubts> doubts_;
};

}  // namespace nbmilter
