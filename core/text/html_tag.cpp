#include "core/text/html_tag.h"

#include <array>

namespace nbmilter {
namespace {

struct KnownTag {
  std::string_view name;
  Tag tag;
};

constexpr KnownTag in_line(std::string_view name, Tag::Id id = Tag::none) {
  return {name, {id}};
}
constexpr KnownTag formatting(std::string_view name, Tag::Id id = Tag::none) {
  return {name, {id, Display::in_line, Tag::Kind::formatting}};
}
constexpr KnownTag block(std::string_view name, Tag::Id id = Tag::none, Display display = Display::block) {
  return {name, {id, display}};
}
constexpr KnownTag empty(std::string_view name, Tag::Id id = Tag::none, Display display = Display::in_line) {
  return {name, {id, display, Tag::Kind::empty}};
}
constexpr KnownTag occasional(std::string_view name, Tag::Id id = Tag::none,
                              Display display = Display::in_line) {
  return {name, {id, display, Tag::Kind::occasional}};
}
constexpr KnownTag raw(std::string_view name, HtmlContent content, Tag::Id id = Tag::none) {
  return {name,
          {id, content == HtmlContent::unshown ? Display::in_line : Display::block, Tag::Kind::ordinary,
           content}};
}

// clang-format off
constexpr std::array kKnownTags = {
    formatting("a", Tag::a), formatting("font", Tag::font), formatting("b"), formatting("i"), formatting("u"),
    formatting("em"), formatting("strong"), formatting("s"), formatting("strike"), formatting("small"),
    formatting("big"), formatting("tt"), formatting("code"), formatting("nobr"),
    in_line("span"), in_line("template", Tag::html_template), in_line("xml", Tag::xml),
    in_line("object", Tag::object), in_line("v:roundrect", Tag::shape), in_line("v:rect", Tag::shape),
    block("html", Tag::html), block("body", Tag::body), block("p", Tag::p), block("div"), block("pre"),
    block("ul", Tag::ul), block("ol", Tag::ol), block("li", Tag::li), block("dl", Tag::dl), block("dt", Tag::dt),
    block("dd", Tag::dd), block("h1", Tag::heading), block("h2", Tag::heading), block("h3", Tag::heading),
    block("h4", Tag::heading), block("h5", Tag::heading), block("h6", Tag::heading), block("center"),
    block("blockquote"), block("address"), block("form", Tag::form), block("fieldset"), block("legend"),
    block("article"), block("aside"), block("section"), block("header"), block("footer"), block("main"), block("nav"),
    block("figure"), block("figcaption"), block("summary"), block("marquee", Tag::marquee),
    block("table", Tag::table, Display::table), block("tr", Tag::tr, Display::row),
    block("tbody", Tag::section, Display::row), block("thead", Tag::section, Display::row),
    block("tfoot", Tag::section, Display::row), block("caption", Tag::caption),
    block("td", Tag::td, Display::cell), block("th", Tag::td, Display::cell),
    block("option", Tag::option, Display::cell),
    block("button", Tag::button, Display::in_line_box),
    empty("br", Tag::br), empty("hr", Tag::none, Display::block), empty("img", Tag::img), empty("image", Tag::img),
    empty("input", Tag::input), empty("meta", Tag::meta), empty("base", Tag::base), empty("area", Tag::area),
    empty("embed", Tag::embed), empty("frame", Tag::frame), empty("link"), empty("col"), empty("colgroup"),
    empty("param"), empty("source"), empty("track"), empty("wbr"), empty("basefont"), empty("bgsound"), empty("head"),
    occasional("video"), occasional("audio"), occasional("dialog"), occasional("datalist"), occasional("rp"),
    occasional("meter"), occasional("progress"), occasional("svg", Tag::svg),
    occasional("details", Tag::none, Display::block), occasional("select", Tag::select, Display::in_line_box),
    raw("script", HtmlContent::unshown), raw("style", HtmlContent::unshown, Tag::style),
    raw("title", HtmlContent::unshown), raw("iframe", HtmlContent::unshown, Tag::iframe),
    raw("noembed", HtmlContent::unshown), raw("noframes", HtmlContent::unshown),
    raw("textarea", HtmlContent::literal), raw("xmp", HtmlContent::literal), raw("plaintext", HtmlContent::the_rest),
};
// clang-format on

constexpr size_t kFirstUnknownId = Tag::first_other + kKnownTags.size();

constexpr size_t hash_of(std::string_view name) {
  size_t hash = 0;
  for (const char c : name) hash = hash * 37 + static_cast<uint8_t>(c);
  return hash;
}

// Open addressing. A slot holds an index into kKnownTags, plus 1.
constexpr auto kSlots = [] {
  std::array<uint8_t, 512> slots{};
  for (size_t index = 0; index < kKnownTags.size(); ++index) {
    size_t slot = hash_of(kKnownTags[index].name);
    while (slots[slot % slots.size()] != 0) ++slot;
    slots[slot % slots.size()] = static_cast<uint8_t>(index + 1);
  }
  return slots;
}();

}  // namespace

Tag Tag::named(std::string_view name) {
  const size_t hash = hash_of(name);
  for (size_t slot = hash; kSlots[slot % kSlots.size()] != 0; ++slot) {
    const size_t index = kSlots[slot % kSlots.size()] - 1U;
    if (kKnownTags[index].name != name) continue;
    Tag tag = kKnownTags[index].tag;
    if (tag.id == none) tag.id = static_cast<Id>(first_other + index);
    return tag;
  }
  return {static_cast<Id>(kFirstUnknownId + hash % (256 - kFirstUnknownId))};
}

}  // namespace nbmilter
