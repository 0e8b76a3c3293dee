// The CSS declarations that bear on whether text can be seen, each reduced to one number.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/text/css_views.h"

namespace nbmilter {

enum class Display : uint8_t { none, in_line, in_line_box, block, cell, row, table };
enum class Position : uint8_t { in_flow, relative, absolute };

enum class Property : uint8_t {
  display,
  position,
  // Colours
  colour,
  fill_colour,
  background_colour,
  // Numbers
  opacity,
  font_size,
  width,
  max_width,
  min_width,
  height,
  max_height,
  min_height,
  padding,
  left,
  right,
  top,
  margin_left,
  margin_top,
  text_indent,
  // Yes or no
  is_invisible,
  is_floated,
  is_animated,
  is_outlined,
  is_hidden_in_some,
  has_background_image,
  has_background_in_letters,
  clips_width,
  clips_height,
  has_empty_clip,
  has_empty_clip_path,
  is_transformed_away,
  is_filtered_away,
  is_doubtful,  // what is not worked out here may undo any hiding
};
inline constexpr size_t kPropertyCount = static_cast<size_t>(Property::is_doubtful) + 1;

struct Declaration {
  enum class Unit : uint8_t { absolute, ems, percent, inherited, unknown };

  // Of two declarations the one of higher rank wins, or else the later. The lower bits are a selector's.
  static constexpr uint32_t kImportant = 1U << 31;
  static constexpr uint32_t kInline = 1U << 30;

  Property property;
  float value = 0;    // in pixels, if it is an absolute length
  uint32_t code = 0;  // a Display, a Position, a Colour, or 1 for yes
  Unit unit = Unit::absolute;
  Views views = kAllViews;
  uint32_t rank = 0;
};

// Holds the winner for each property in each view.
using Style = std::vector<Declaration>;

void add_declaration(Style& style, Declaration declaration);

// Reads a style attribute or a rule's block. A value that is not understood may be valid or not, so it
// applies in the unusual view alone, as whatever is legible. False if the block has rules nested in it.
bool read_declarations(std::string_view css, uint32_t rank, Style& style);

}  // namespace nbmilter
