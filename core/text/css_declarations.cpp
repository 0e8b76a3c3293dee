#include "core/text/css_declarations.h"

#include <array>
#include <optional>

#include "core/text/ascii.h"
#include "core/text/css_colour.h"
#include "core/text/css_syntax.h"

namespace nbmilter {
namespace {

using Unit = Declaration::Unit;

constexpr float kOffThePage = 2000;

struct Length {
  float value;
  Unit unit;
};

// `words` has a space on each side of each.
bool is_one_of(std::string_view word, std::string_view words) {
  if (word.empty() || word.contains(' ')) return false;
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    if (words[at - 1] == ' ' && words[at + word.size()] == ' ') return true;
  }
  return false;
}

std::optional<Length> parse_length(std::string_view word) {
  struct Scale {
    std::string_view name;
    float factor;
    Unit unit = Unit::absolute;
  };
  // clang-format off
  static constexpr auto kScales = std::to_array<Scale>({
      {"px", 1}, {"", 1}, {"%", 1, Unit::percent}, {"pt", 4.0F / 3}, {"em", 1, Unit::ems}, {"rem", 16},
      {"ex", 0.5, Unit::ems}, {"ch", 0.5, Unit::ems}, {"in", 96}, {"cm", 37.8F}, {"mm", 3.78F}, {"pc", 16},
      {"vw", 10}, {"vh", 8}, {"vmin", 8}, {"vmax", 10}});
  // clang-format on
  const std::optional<CssNumber> number = parse_css_number(word);
  if (!number) return std::nullopt;
  const auto* scale = std::ranges::find(kScales, number->unit, &Scale::name);
  if (scale == kScales.end()) return std::nullopt;
  return Length{number->value * scale->factor, scale->unit};
}

// The first four arguments of a function; `missing` stands for each that is no number.
std::array<float, 4> numbers_in(std::string_view function, float missing) {
  std::string_view arguments = arguments_of(function);
  std::array<float, 4> numbers{};
  for (float& number : numbers) {
    const std::optional<CssNumber> parsed = parse_css_number(take_css_word(arguments));
    number = parsed ? parsed->value : missing;
  }
  return numbers;
}

// Reads one value. Each reader returns false if it does not understand it.
class ValueReader {
 public:
  ValueReader(Style& style, Property property, uint32_t rank)
      : style_(style), property_(property), rank_(rank) {}

  bool display(std::string_view value) {
    if (is_one_of(value, " none table-column table-column-group ")) return set(Display::none);
    if (is_one_of(value, " block flex grid list-item flow-root table-caption -webkit-box -webkit-flex "))
      return set(Display::block);
    if (is_one_of(value, " inline contents ")) return set(Display::in_line);
    if (is_one_of(value, " inline-block inline-flex inline-grid ")) return set(Display::in_line_box);
    if (is_one_of(value, " table-cell inline-table ")) return set(Display::cell);
    if (value == "table") return set(Display::table);
    return is_one_of(value, " table-row table-row-group table-header-group table-footer-group ") &&
           set(Display::row);
  }

  bool position(std::string_view value) {
    if (is_one_of(value, " absolute fixed ")) return set(Position::absolute);
    return value == "relative" ? set(Position::relative) : set(Position::in_flow);
  }

  bool colour(std::string_view value) {
    const std::optional<Colour> colour = parse_css_colour(value);
    return colour && set(*colour);
  }

  bool background(std::string_view value) {
    Colour colour = kTransparent;
    bool has_image = false;
    bool is_in_letters = false;
    for (std::string_view word = take_css_word(value); !word.empty(); word = take_css_word(value)) {
      if (const std::optional<Colour> parsed = parse_css_colour(word)) {
        colour = *parsed;
      } else if (word.starts_with("url(") || word.contains("gradient(")) {
        has_image = true;
      } else if (word == "text") {
        is_in_letters = true;
      } else if (!parse_length(word) &&
                 !is_one_of(
                     word,
                     " none repeat no-repeat repeat-x repeat-y scroll fixed top left center right bottom "
                     "cover contain auto padding-box border-box content-box ")) {
        return false;
      }
    }
    of(Property::has_background_image).set(has_image);
    of(Property::has_background_in_letters).set(is_in_letters);
    return set(colour);
  }

  bool length(std::string_view value) {
    if (is_one_of(value, " auto none fit-content max-content min-content ")) return set_unit(Unit::unknown);
    const std::optional<Length> length = parse_length(value);
    return length && set_length(*length);
  }

  bool size(std::string_view value) { return !value.starts_with('-') && length(value); }

  bool font_size(std::string_view value) {
    if (is_one_of(value, " smaller larger ")) return set_unit(Unit::inherited);
    if (is_one_of(value, " xx-small x-small small medium large x-large xx-large xxx-large "))
      return set_unit(Unit::unknown);
    return size(value);
  }

  // The size is the first word that can be one, less weights, and a family must follow it.
  bool font(std::string_view value) {
    for (std::string_view word = take_css_word(value); !value.empty(); word = take_css_word(value)) {
      const bool is_weight = word.size() == 3 && word.ends_with("00");
      if (!is_weight && font_size(word)) return true;
    }
    return false;
  }

  bool margin(std::string_view value) {
    // Most margins move nothing off the page, and are not worth reading.
    if (!value.contains('-'))
      return set_unit(Unit::unknown) && of(Property::margin_left).set_unit(Unit::unknown);
    const std::array<std::string_view, 4> sides = sides_of(value);
    return length(sides[0]) && of(Property::margin_left).length(sides[3]);
  }

  // Padding on any side may make room, so only the widest is kept.
  bool padding(std::string_view value) {
    float widest = 0;
    for (std::string_view word = take_css_word(value); !word.empty(); word = take_css_word(value)) {
      const std::optional<Length> side = parse_length(word);
      if (!side) return false;
      widest = std::max(widest, side->value * (side->unit == Unit::absolute ? 1.0F : 16.0F));
    }
    return widest == 0 || set_length({widest, Unit::absolute});
  }

  bool visibility(std::string_view value) {
    return is_one_of(value, " visible hidden collapse ") && set(value != "visible");
  }

  bool overflow(std::string_view value) {
    return set(is_one_of(take_css_word(value), " hidden clip auto scroll "));
  }

  bool overflows(std::string_view value) {
    return overflow(value) && of(Property::clips_height).overflow(value);
  }

  bool clip(std::string_view value) {
    const auto [top, right, bottom, left] = numbers_in(value, kOffThePage);
    return set(value.starts_with("rect(") && !value.contains("auto") &&
               std::min(right - left, bottom - top) <= 1);
  }

  bool clip_path(std::string_view value) {
    const std::array<float, 4> numbers = numbers_in(value, -1);
    const float opposite = numbers[2] < 0 ? numbers[0] : numbers[2];
    return set((value.starts_with("inset(") && value.contains('%') && numbers[0] + opposite >= 100) ||
               (value.starts_with("circle(") && numbers[0] == 0));
  }

  bool transform(std::string_view value) {
    const std::string_view first = take_css_word(value);
    const std::array<float, 4> numbers = numbers_in(first, 1);
    const float least = std::min(std::abs(numbers[0]), std::abs(numbers[1]));
    const float most = std::max(std::abs(numbers[0]), std::abs(numbers[1]));
    return set(value.empty() && ((first.starts_with("scale") && first != "scalez(0)" && least < 0.1F) ||
                                 (first.starts_with("translate") && most >= kOffThePage)));
  }

  bool filter(std::string_view value) {
    return set(value.starts_with("opacity(") && numbers_in(value, 1)[0] < kFaintestOpacity);
  }

  bool is_text(std::string_view value) { return set(value == "text"); }
  bool is_all(std::string_view value) { return set(value == "all"); }
  bool is_anything(std::string_view value) { return set(!is_one_of(value, " none 0 0px ")); }

  bool set_unit(Unit unit, Views views = kAllViews) { return add({property_, 0, 0, unit, views, rank_}); }

 private:
  // Top, right, bottom and left.
  static std::array<std::string_view, 4> sides_of(std::string_view value) {
    std::array<std::string_view, 4> sides;
    for (size_t index = 0; index < sides.size(); ++index) {
      sides[index] = take_css_word(value);
      if (sides[index].empty()) sides[index] = sides[index == 3 ? 1 : 0];
    }
    return sides;
  }

  ValueReader of(Property other) const { return {style_, other, rank_}; }

  template <class Code>
  bool set(Code code) {
    return add({property_, 0, static_cast<uint32_t>(code), Unit::absolute, kAllViews, rank_});
  }

  bool set_length(Length length) { return add({property_, length.value, 0, length.unit, kAllViews, rank_}); }

  bool add(const Declaration& declaration) {
    add_declaration(style_, declaration);
    return true;
  }

  Style& style_;
  Property property_;
  uint32_t rank_;
};

struct KnownProperty {
  std::string_view name;
  Property property;
  bool (ValueReader::*read)(std::string_view);
};

// Sorted by length, which most names fail on.
constexpr auto kProperties = [] {
  using enum Property;
  using Read = ValueReader;
  auto known = std::to_array<KnownProperty>({
      {"display", display, &Read::display},
      {"position", position, &Read::position},
      {"color", colour, &Read::colour},
      {"-webkit-text-fill-color", fill_colour, &Read::colour},
      {"background", background_colour, &Read::background},
      {"background-color", background_colour, &Read::colour},
      {"background-image", has_background_image, &Read::is_anything},
      {"background-clip", has_background_in_letters, &Read::is_text},
      {"-webkit-background-clip", has_background_in_letters, &Read::is_text},
      {"opacity", opacity, &Read::length},
      {"font", font_size, &Read::font},
      {"font-size", font_size, &Read::font_size},
      {"width", width, &Read::size},
      {"max-width", max_width, &Read::size},
      {"min-width", min_width, &Read::size},
      {"height", height, &Read::size},
      {"max-height", max_height, &Read::size},
      {"min-height", min_height, &Read::size},
      {"padding", padding, &Read::padding},
      {"padding-bottom", padding, &Read::padding},
      {"padding-top", padding, &Read::padding},
      {"left", left, &Read::length},
      {"right", right, &Read::length},
      {"top", top, &Read::length},
      {"margin", margin_top, &Read::margin},
      {"margin-left", margin_left, &Read::length},
      {"margin-top", margin_top, &Read::length},
      {"text-indent", text_indent, &Read::length},
      {"visibility", is_invisible, &Read::visibility},
      {"float", is_floated, &Read::is_anything},
      {"animation", is_animated, &Read::is_anything},
      {"animation-name", is_animated, &Read::is_anything},
      {"text-shadow", is_outlined, &Read::is_anything},
      {"-webkit-text-stroke", is_outlined, &Read::is_anything},
      {"mso-hide", is_hidden_in_some, &Read::is_all},
      {"overflow", clips_width, &Read::overflows},
      {"overflow-x", clips_width, &Read::overflow},
      {"overflow-y", clips_height, &Read::overflow},
      {"clip", has_empty_clip, &Read::clip},
      {"clip-path", has_empty_clip_path, &Read::clip_path},
      {"transform", is_transformed_away, &Read::transform},
      {"filter", is_filtered_away, &Read::filter},
      {"all", is_doubtful, &Read::is_anything},
  });
  std::ranges::sort(known, {}, [](const KnownProperty& each) { return each.name.size(); });
  return known;
}();

const KnownProperty* find_property(std::string_view name) {
  const auto* each = std::ranges::partition_point(
      kProperties, [&](const KnownProperty& known) { return known.name.size() < name.size(); });
  for (; each != kProperties.end() && each->name.size() == name.size(); ++each) {
    if (each->name[0] == name[0] && each->name == name) return each;
  }
  return nullptr;
}

void read_value(const KnownProperty& known, std::string_view value, uint32_t rank, Style& style) {
  if (const size_t mark = value.ends_with("important") ? value.rfind('!') : std::string_view::npos;
      mark != std::string_view::npos && trim(value.substr(mark + 1)) == "important") {
    rank |= Declaration::kImportant;
    value = trim(value.substr(0, mark));
  }
  if (value.empty()) return;
  ValueReader reader(style, known.property, rank);
  const bool is_keyword = value == "inherit" || value == "unset" || value == "initial" || value == "revert";
  if (is_keyword && known.property != Property::is_doubtful) {
    reader.set_unit(value == "initial" ? Unit::unknown : Unit::inherited);
  } else if (!(reader.*known.read)(value)) {
    reader.set_unit(Unit::unknown, kUnusual);
  }
}

}  // namespace

void add_declaration(Style& style, Declaration declaration) {
  bool has_emptied = false;
  for (Declaration& other : style) {
    if (other.property != declaration.property) continue;
    const auto shared = static_cast<Views>(other.views & declaration.views);
    (other.rank > declaration.rank ? declaration.views : other.views) ^= shared;
    has_emptied = has_emptied || other.views == 0;
  }
  if (has_emptied) std::erase_if(style, [](const Declaration& other) { return other.views == 0; });
  if (declaration.views != 0) style.push_back(declaration);
}

bool read_declarations(std::string_view css, uint32_t rank, Style& style) {
  bool is_flat = true;
  std::string storage;
  while (!css.empty()) {
    auto [text, stop] = take_css_until(css, ";{");
    if (stop == '{') {
      take_css_until(css, "}");
      is_flat = false;
      continue;
    }
    // A comment before the name may hold a colon.
    const std::string uncommented = text.contains("/*") ? without_css_comments(text) : "";
    if (!uncommented.empty()) text = uncommented;
    if (const KnownProperty* known = find_property(plain_css(take_until(text, ':'), storage)))
      read_value(*known, plain_css(text, storage), rank, style);
  }
  return is_flat;
}

}  // namespace nbmilter
