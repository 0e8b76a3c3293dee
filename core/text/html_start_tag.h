#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/text/css_colour.h"
#include "core/text/html_tag.h"

namespace nbmilter {

// What the attributes of one start tag say. Of two with the same name the first counts.
struct StartTag {
  // Starts over, keeping the memory.
  void reset(Tag new_tag);
  void add_attribute(std::string_view name, std::string_view value);

  Tag tag;
  Style style;
  std::string address;            // that it leads to or loads
  std::string caption;            // an image's alt text, or what a form field shows
  Colour link_colour = 0x0000ee;  // as <body> sets it
  bool is_refresh = false;

 private:
  enum class Name : uint8_t;

  void add_known(Name name, std::string_view value);
  void declare(Property property, uint32_t code);
  void declare_colour(Property property, std::string_view value);

  uint32_t seen_ = 0;  // a bit for each Name
};

}  // namespace nbmilter
