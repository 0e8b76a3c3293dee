#pragma once

#include <array>
#include <span>

#include "core/text/css_colour.h"
#include "core/text/css_declarations.h"

namespace nbmilter {

// Which readers see something.
enum class Audience : uint8_t { nobody, some, all };

// As much of an element's style as decides whether its content can be seen in one view.
struct Appearance {
  bool is_removed = false;    // no child can undo this
  bool is_invisible = false;  // CSS visibility, which a child can set again
  bool is_clipped = false;    // by a box with no room, which a positioned child can leave
  bool is_indented_away = false;
  bool is_outlined = false;
  bool is_painted = false;     // its letters are filled with a background
  bool is_occasional = false;  // some clients do not show it
  bool is_doubtful = false;    // some clients may show it, however it is hidden
  float opacity = 1;
  float font_pixels = 16;
  float shift_right = 0;
  float shift_down = 0;
  Colour colour = 0x000000;
  Colour fill = kCurrentColour;
  Colour background = 0xffffff;

  bool operator==(const Appearance&) const = default;
};

// An element's appearance in each view.
class Looks {
 public:
  // Of a child with this style. `display` is the tag's own.
  Looks of_child(std::span<const Declaration> style, Display display) const;
  // Outlook, and a browser given no doctype, start a table's font afresh, and all clients its indent.
  void start_table();
  void add_doubt();

  // An indent moves only the first line.
  Audience text_audience(bool is_first_line) const { return is_first_line ? first_line_ : text_; }
  // An image shows whatever the colour and size of the text around it.
  Audience image_audience() const { return image_; }
  // Whether its letters part the words around them, even if they cannot be seen.
  bool takes_room() const;
  // On a desktop, or else wherever it is displayed.
  Display display() const { return display_; }

 private:
  void settle();

  std::array<Appearance, 3> views_;
  bool is_uniform_ = true;
  Display display_ = Display::block;
  Audience first_line_ = Audience::all;
  Audience text_ = Audience::all;
  Audience image_ = Audience::all;
};

}  // namespace nbmilter
