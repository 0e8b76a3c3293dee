#include "core/text/html_appearance.h"

#include <algorithm>

namespace nbmilter {
namespace {

using Unit = Declaration::Unit;

constexpr float kSmallestLegibleFont = 3;
constexpr int kLeastContrast = 16;
constexpr float kLeastRoom = 2;
// Up to so many times one of these bounds, only some readers make text out.
constexpr float kBarely = 2;
constexpr float kUsualFont = 16;
constexpr float kUsualPageWidth = 600;
constexpr float kOffTheStart = -500;
constexpr float kOffTheEnd = 3000;
constexpr float kLargest = 1e9;

int contrast_of(const Appearance& look) {
  return contrast(look.is_painted               ? kUnknownColour
                  : look.fill == kCurrentColour ? look.colour
                                                : look.fill,
                  look.background);
}

bool is_off_the_page(const Appearance& look) {
  return std::min(look.shift_right, look.shift_down) <= kOffTheStart ||
         std::max(look.shift_right, look.shift_down) >= kOffTheEnd;
}

bool shows_box(const Appearance& look) {
  return !look.is_removed && !look.is_invisible && !look.is_clipped && look.opacity >= kFaintestOpacity &&
         !is_off_the_page(look);
}

Audience audience(const Appearance& look, bool is_seen) {
  if (!is_seen) return look.is_doubtful ? Audience::some : Audience::nobody;
  return look.is_occasional ? Audience::some : Audience::all;
}

Audience text_audience_in(const Appearance& look) {
  if (!shows_box(look)) return audience(look, false);
  const float contrast = static_cast<float>(contrast_of(look)) / kLeastContrast;
  const float legibility = std::min({look.font_pixels / kSmallestLegibleFont, look.opacity / kFaintestOpacity,
                                     look.is_outlined ? std::max(contrast, 1.0F) : contrast});
  return legibility >= 1 && legibility < kBarely ? Audience::some : audience(look, legibility >= 1);
}

// The declarations that win in one view.
class Cascade {
 public:
  Cascade(std::span<const Declaration> style, Views view) {
    for (const Declaration& declaration : style) {
      if ((declaration.views & view) != 0) winners_[static_cast<size_t>(declaration.property)] = &declaration;
    }
  }

  Display display(Display natural) const {
    const Declaration* declared = winner(Property::display);
    const Display display = code(Property::display, natural, Display::in_line);
    if (declared != nullptr && declared->unit == Unit::inherited) return Display::block;
    const bool leaves_line = says(Property::is_floated) || position() == Position::absolute;
    return display == Display::in_line && leaves_line ? Display::in_line_box : display;
  }

  Appearance applied_to(Appearance look, Display display) const {
    const bool was_shown = shows_box(look);
    apply_font(look);
    apply_colours(look);
    apply_shifts(look, display);
    apply_clipping(look, display);
    look.is_invisible = code(Property::is_invisible, look.is_invisible, false);
    look.opacity *= std::clamp(number(Property::opacity, 1, 1, 1), 0.0F, 1.0F);
    if (says(Property::is_filtered_away)) look.opacity = 0;
    look.is_removed = look.is_removed || display == Display::none;
    look.is_occasional = look.is_occasional || says(Property::is_hidden_in_some);
    const bool may_fade_in = says(Property::is_animated) && was_shown && !shows_box(look) && !look.is_removed;
    look.is_doubtful = look.is_doubtful || may_fade_in || says(Property::is_doubtful);
    return look;
  }

 private:
  const Declaration* winner(Property property) const { return winners_[static_cast<size_t>(property)]; }

  template <class Code>
  Code code(Property property, Code inherited, Code unknown) const {
    const Declaration* declared = winner(property);
    if (declared == nullptr || declared->unit == Unit::inherited) return inherited;
    return declared->unit == Unit::unknown ? unknown : static_cast<Code>(declared->code);
  }

  bool says(Property property) const { return code(property, false, false); }
  Position position() const { return code(Property::position, Position::in_flow, Position::in_flow); }

  float number(Property property, float otherwise, float em, float whole) const {
    const Declaration* declared = winner(property);
    if (declared == nullptr || declared->unit == Unit::inherited || declared->unit == Unit::unknown)
      return otherwise;
    return declared->value * (declared->unit == Unit::ems       ? em
                              : declared->unit == Unit::percent ? whole / 100
                                                                : 1);
  }

  void apply_font(Appearance& look) const {
    const Declaration* size = winner(Property::font_size);
    if (size == nullptr) return;
    const float parent = look.font_pixels;
    look.font_pixels = size->unit == Unit::unknown
                           ? kUsualFont
                           : std::min(number(size->property, parent, parent, parent), kLargest);
  }

  void apply_colours(Appearance& look) const {
    const Colour colour = code(Property::colour, look.colour, kUnknownColour);
    if (colour != kCurrentColour) look.colour = colour;
    look.fill = code(Property::fill_colour, look.fill, kUnknownColour);
    look.is_outlined = code(Property::is_outlined, look.is_outlined, false);
    Colour background = code(Property::background_colour, kTransparent, kUnknownColour);
    if (background == kCurrentColour) background = look.colour;
    if (says(Property::has_background_image)) background = kUnknownColour;
    if (background == kTransparent) return;
    if (says(Property::has_background_in_letters)) {
      look.is_painted = true;
    } else {
      look.background = background;
    }
  }

  void apply_shifts(Appearance& look, Display display) const {
    const auto pixels = [&](Property property) {
      return number(property, 0, look.font_pixels, kUsualPageWidth);
    };
    if (position() != Position::in_flow) {
      look.shift_right += winner(Property::left) != nullptr ? pixels(Property::left)
                                                            : -std::min(0.0F, pixels(Property::right));
      look.shift_down += pixels(Property::top);
    }
    if (display != Display::in_line && winner(Property::text_indent) != nullptr) {
      // A box that shrinks to fit may wrap after the first word.
      const bool is_away = pixels(Property::text_indent) <= kOffTheStart;
      look.is_indented_away = is_away && display == Display::block;
      look.is_occasional = look.is_occasional || (is_away && display != Display::block);
    }
    if (display == Display::in_line) {
      // Only what is on its first line moves.
      look.is_occasional = look.is_occasional || pixels(Property::margin_left) <= kOffTheStart;
    } else if (display != Display::cell && display != Display::row) {
      look.shift_right += pixels(Property::margin_left);
      look.shift_down += std::min(0.0F, pixels(Property::margin_top));
    }
  }

  // Only a box of its own can cut off its content: a table and its cells grow to fit theirs.
  void apply_clipping(Appearance& look, Display display) const {
    const auto pixels = [&](Property property, float otherwise) {
      return number(property, otherwise, look.font_pixels, kUsualPageWidth);
    };
    const auto room = [&](Property size, Property most, Property least) {
      return std::max({std::min(pixels(size, kLargest), pixels(most, kLargest)), pixels(least, 0),
                       pixels(Property::padding, 0)});
    };
    const bool is_absolute = position() == Position::absolute;
    if (is_absolute && look.is_clipped) look.is_doubtful = true;
    // Clipping in one direction makes the other scroll.
    const bool clips = (display == Display::block || display == Display::in_line_box) &&
                       (says(Property::clips_width) || says(Property::clips_height));
    if (clips) {
      const float least = std::min(room(Property::width, Property::max_width, Property::min_width),
                                   room(Property::height, Property::max_height, Property::min_height));
      look.is_clipped = look.is_clipped || least <= kLeastRoom;
      look.is_occasional = look.is_occasional || least <= kLeastRoom * kBarely;
    }
    if ((is_absolute && says(Property::has_empty_clip)) || says(Property::has_empty_clip_path) ||
        (display != Display::in_line && says(Property::is_transformed_away))) {
      look.opacity = 0;
    }
  }

  std::array<const Declaration*, kPropertyCount> winners_{};
};

}  // namespace

Looks Looks::of_child(std::span<const Declaration> style, Display display) const {
  Looks child = *this;
  child.display_ = display;
  if (style.empty()) return child;
  const bool is_uniform = is_uniform_ && std::ranges::all_of(style, [](const Declaration& declaration) {
                            return declaration.views == kAllViews;
                          });
  child.display_ = Display::none;
  for (size_t view = 0; view < (is_uniform ? 1 : views_.size()); ++view) {
    const Cascade cascade(style, static_cast<Views>(1 << view));
    const Display shown_as = cascade.display(display);
    child.views_[view] = cascade.applied_to(views_[view], shown_as);
    if (child.display_ == Display::none && !child.views_[view].is_removed) child.display_ = shown_as;
  }
  if (is_uniform) {
    child.views_[2] = child.views_[1] = child.views_[0];
  } else {
    child.is_uniform_ = child.views_[0] == child.views_[1] && child.views_[0] == child.views_[2];
  }
  child.settle();
  return child;
}

void Looks::start_table() {
  if (first_line_ == Audience::all) return;
  for (Appearance& look : views_) look.is_indented_away = false;
  Appearance& unusual = views_.back();
  if (unusual.font_pixels < kSmallestLegibleFont) unusual.font_pixels = kUsualFont;
  if (contrast_of(unusual) < kLeastContrast) unusual.colour = kUnknownColour;
  is_uniform_ = is_uniform_ && unusual == views_[0];
  settle();
}

void Looks::add_doubt() {
  for (Appearance& look : views_) look.is_doubtful = true;
  settle();
}

bool Looks::takes_room() const {
  const Appearance& look = views_[0];
  return !look.is_removed && !look.is_clipped && look.font_pixels >= kSmallestLegibleFont &&
         !is_off_the_page(look);
}

void Looks::settle() {
  for (size_t view = 0; view < (is_uniform_ ? 1 : views_.size()); ++view) {
    const Appearance& look = views_[view];
    const auto join = [view](Audience& all_views, Audience here) {
      all_views = view == 0 || all_views == here ? here : Audience::some;
    };
    const Audience text = text_audience_in(look);
    join(image_, audience(look, shows_box(look)));
    join(text_, text);
    join(first_line_, look.is_indented_away ? audience(look, false) : text);
  }
}

}  // namespace nbmilter
