#include "core/text/html_start_tag.h"

#include <array>

#include "core/text/ascii.h"
#include "core/text/web_address.h"

namespace nbmilter {

// clang-format off
enum class StartTag::Name : uint8_t {
  style, href, src, alt, color, size, bgcolor, background, hidden, text, link, action, formaction, data, content,
  http_equiv, value, placeholder, type, xlink_href
};
// clang-format on

namespace {

constexpr auto kNames = std::to_array<std::string_view>(
    {"style",      "href",       "src",   "alt",         "color",  "size",       "bgcolor",
     "background", "hidden",     "text",  "link",        "action", "formaction", "data",
     "content",    "http-equiv", "value", "placeholder", "type",   "xlink:href"});

// "0; url='https://example.org'" gives the address.
std::string_view refresh_address(std::string_view content) {
  content.remove_prefix(std::min(content.size(), content.find_first_not_of("0123456789.;, \t\n")));
  if (starts_ignoring_case(content, "url") && trim(content.substr(3)).starts_with('='))
    take_until(content, '=');
  content = trim(content);
  if (!content.starts_with('\'') && !content.starts_with('"')) return content;
  return content.substr(1, content.find(content.front(), 1) - 1);
}

}  // namespace

void StartTag::reset(Tag new_tag) {
  tag = new_tag;
  style.clear();
  address.clear();
  caption.clear();
  is_refresh = false;
  seen_ = 0;
  if (tag.id == Tag::button || tag.id == Tag::input || tag.id == Tag::select) {
    // Controls inherit neither font nor colours.
    for (const Property property : {Property::font_size, Property::colour, Property::background_colour})
      style.push_back({.property = property, .unit = Declaration::Unit::unknown});
    style.push_back({.property = Property::padding, .value = 6});
  }
}

void StartTag::add_attribute(std::string_view name, std::string_view value) {
  for (size_t index = 0; index < kNames.size(); ++index) {
    if (kNames[index].size() != name.size() || kNames[index][0] != name[0] || kNames[index] != name) continue;
    if ((seen_ >> index & 1) == 0) add_known(static_cast<Name>(index), value);
    seen_ |= 1U << index;
    return;
  }
}

void StartTag::add_known(Name name, std::string_view value) {
  const auto is = [&](auto... ids) { return ((tag.id == ids) || ...); };
  const auto set_address_if = [&](bool applies) {
    if (applies) address = bounded_address(value);
  };
  const bool has_background = tag.is_table_frame() || is(Tag::td, Tag::body, Tag::marquee);
  switch (name) {
    case Name::style:
      read_declarations(value, Declaration::kInline, style);
      if (value.size() >= HtmlTokenizer::kMaxValue) declare(Property::is_doubtful, 1);
      break;
    case Name::hidden:
      declare(Property::display, static_cast<uint32_t>(Display::none));
      break;
    case Name::type:
      if (is(Tag::input) && equal_ignoring_case(value, "hidden"))
        declare(Property::display, static_cast<uint32_t>(Display::none));
      break;
    case Name::color:
    case Name::text:
      if (is(name == Name::color ? Tag::font : Tag::body)) declare_colour(Property::colour, value);
      break;
    case Name::link:
      if (is(Tag::body)) link_colour = parse_attribute_colour(value).value_or(link_colour);
      break;
    case Name::size:
      if (is(Tag::font))
        add_declaration(style, {.property = Property::font_size, .unit = Declaration::Unit::unknown});
      break;
    case Name::bgcolor:
      if (has_background) declare_colour(Property::background_colour, value);
      break;
    case Name::background:
      if (has_background && !value.empty()) declare(Property::has_background_image, 1);
      break;
    case Name::href:
    case Name::xlink_href:
      // Outlook's buttons are shapes with an address.
      set_address_if(is(Tag::a, Tag::area, Tag::base, Tag::img, Tag::shape));
      if (is(Tag::a)) declare(Property::colour, link_colour);
      break;
    case Name::src:
      set_address_if(is(Tag::img, Tag::frame, Tag::iframe, Tag::embed));
      break;
    case Name::data:
      set_address_if(is(Tag::object));
      break;
    case Name::action:
    case Name::formaction:
      set_address_if(is(Tag::form, Tag::button, Tag::input));
      break;
    case Name::content:
      value = refresh_address(value);
      set_address_if(is(Tag::meta));
      break;
    case Name::http_equiv:
      is_refresh = equal_ignoring_case(trim(value), "refresh");
      break;
    case Name::alt:
    case Name::value:
    case Name::placeholder:
      if (caption.empty() && is(Tag::img, Tag::input, Tag::area)) caption = value;
      break;
  }
}

void StartTag::declare(Property property, uint32_t code) {
  add_declaration(style, {.property = property, .code = code});
}

void StartTag::declare_colour(Property property, std::string_view value) {
  if (const std::optional<Colour> colour = parse_attribute_colour(value)) declare(property, *colour);
}

}  // namespace nbmilter
