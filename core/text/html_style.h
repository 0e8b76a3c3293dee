#pragma once

#include <string_view>

#include "core/text/html_colour.h"

namespace nbmilter {

inline constexpr float kSmallestLegibleFont = 3;  // pixels

// As much of an element's style as decides whether its text can be seen. Children start from a copy.
struct Appearance {
  bool is_removed = false;    // no child can undo this
  bool is_invisible = false;  // CSS visibility, which a child can set again
  float font_pixels = 16;
  Colour colour = 0x000000;
  Colour background = 0xffffff;

  bool hides_text() const;
  bool operator==(const Appearance&) const = default;
};

// What something that is not read, such as a style sheet or an image, may have changed.
struct Doubts {
  bool colour = false;
  bool background = false;
  bool size = false;
};

bool is_background_property(std::string_view property);

// Works out one element's appearance from its attributes and inline style.
class ElementStyle {
 public:
  explicit ElementStyle(const Appearance& parent = {}) : appearance_(parent), parent_(parent) {}

  void set_hidden() { is_undisplayed_ = true; }
  void set_colour(std::string_view value);
  void set_background(std::string_view value);
  // Whatever is in doubt counts as legible.
  void allow_for(Doubts doubts);
  // In lower case. Call this last: CSS outranks the attributes.
  void apply_css(std::string_view declarations);

  Appearance result() const;
  bool is_block() const { return is_block_; }

 private:
  void apply(std::string_view property, std::string_view value);
  void apply_box(std::string_view property, std::string_view value);

  Appearance appearance_;
  Appearance parent_;
  bool is_undisplayed_ = false;
  bool is_block_ = false;
  bool display_is_important_ = false;
  bool is_faded_ = false;
  bool has_no_room_ = false;
  bool clips_overflow_ = false;
  bool is_positioned_ = false;
  bool is_offset_ = false;
  bool is_moved_away_ = false;
};

}  // namespace nbmilter
