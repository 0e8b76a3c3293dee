#include "core/text/html_elements.h"

#include <algorithm>

namespace nbmilter {
namespace {

struct KnownTag {
  std::string_view name;
  Tag::Flow flow = Tag::Flow::in_line;
  bool is_void = false;
  HtmlContent content = HtmlContent::markup;
};

constexpr KnownTag in_line(std::string_view name) {
  return {name};
}
constexpr KnownTag block(std::string_view name) {
  return {name, Tag::Flow::block};
}
constexpr KnownTag cell(std::string_view name) {
  return {name, Tag::Flow::cell};
}
constexpr KnownTag empty(std::string_view name, Tag::Flow flow = Tag::Flow::in_line) {
  return {name, flow, true};
}
constexpr KnownTag unshown(std::string_view name) {
  return {name, Tag::Flow::in_line, false, HtmlContent::unshown};
}
constexpr KnownTag literal(std::string_view name, HtmlContent content) {
  return {name, Tag::Flow::block, false, content};
}

// clang-format off
constexpr std::array kKnownTags = {
    in_line("a"), in_line("b"), in_line("i"), in_line("u"), in_line("em"), in_line("strong"), in_line("font"),
    in_line("span"), in_line("template"), in_line("html"),
    block("body"), block("p"), block("div"), block("table"), block("tr"), block("tbody"), block("thead"),
    block("tfoot"), block("caption"), block("ul"), block("ol"), block("li"), block("dl"), block("dt"), block("dd"),
    block("h1"), block("h2"), block("h3"), block("h4"), block("h5"), block("h6"), block("pre"), block("center"),
    block("blockquote"), block("address"), block("form"), block("fieldset"), block("legend"), block("article"),
    block("aside"), block("section"), block("header"), block("footer"), block("main"), block("nav"),
    block("figure"), block("figcaption"), block("details"), block("summary"), block("marquee"),
    cell("td"), cell("th"), cell("option"), cell("select"), cell("button"),
    empty("br", Tag::Flow::cell), empty("hr", Tag::Flow::block), empty("img"), empty("input"), empty("meta"),
    empty("link"), empty("base"), empty("area"), empty("col"), empty("embed"), empty("param"), empty("source"),
    empty("track"), empty("wbr"), empty("basefont"), empty("bgsound"), empty("frame"), empty("head"),
    unshown("script"), unshown("style"), unshown("title"), unshown("iframe"), unshown("noembed"),
    unshown("noframes"),
    literal("textarea", HtmlContent::literal), literal("xmp", HtmlContent::literal),
    literal("plaintext", HtmlContent::the_rest),
};
// clang-format on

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

consteval uint8_t id_of(std::string_view name) {
  return static_cast<uint8_t>(std::ranges::find(kKnownTags, name, &KnownTag::name) - kKnownTags.begin());
}

// Past the first depth only elements that change the appearance are tracked, and past the second none is.
constexpr size_t kPlainDepth = 512;
constexpr size_t kStyledDepth = 1024;

}  // namespace

Tag Tag::named(std::string_view name) {
  const size_t hash = hash_of(name);
  for (size_t slot = hash; kSlots[slot % kSlots.size()] != 0; ++slot) {
    const auto id = static_cast<uint8_t>(kSlots[slot % kSlots.size()] - 1);
    const KnownTag& known = kKnownTags[id];
    if (known.name == name) return {id, known.flow, known.is_void, known.content};
  }
  return {static_cast<uint8_t>(kKnownTags.size() + hash % (256 - kKnownTags.size()))};
}

void OpenElements::make_way_for(Tag tag) {
  const size_t table = innermost_[id_of("table")];
  if (tag.flow == Tag::Flow::block) close_within(id_of("p"), table);
  switch (tag.id) {
    case id_of("tr"):
      close_within(id_of("tr"), table);
      [[fallthrough]];
    case id_of("td"):
    case id_of("th"):
      close_within(id_of("td"), table);
      close_within(id_of("th"), table);
      break;
    case id_of("li"):
      close_within(tag.id, std::max<size_t>({table, innermost_[id_of("ul")], innermost_[id_of("ol")]}));
      break;
    case id_of("dt"):
    case id_of("dd"):
      close_within(id_of("dt"), std::max<size_t>(table, innermost_[id_of("dl")]));
      close_within(id_of("dd"), std::max<size_t>(table, innermost_[id_of("dl")]));
      break;
    case id_of("a"):
    case id_of("option"):
      close_within(tag.id, table);
      break;
    default:
      break;
  }
}

void OpenElements::open(Tag tag, const Appearance& appearance) {
  if (stack_.size() >= (appearance == this->appearance() ? kPlainDepth : kStyledDepth)) return;
  stack_.push_back({tag.id, innermost_[tag.id], appearance});
  innermost_[tag.id] = static_cast<uint16_t>(stack_.size());
}

void OpenElements::close(Tag tag) {
  // Text after these end tags still belongs to the body.
  if (tag.id == id_of("body") || tag.id == id_of("html")) return;
  close_within(tag.id, tag.id == id_of("table") ? 0 : innermost_[id_of("table")]);
}

void OpenElements::close_within(uint8_t id, size_t scope_position) {
  if (innermost_[id] > scope_position) close_from(innermost_[id]);
}

void OpenElements::close_from(size_t position) {
  for (; stack_.size() >= position; stack_.pop_back())
    innermost_[stack_.back().id] = stack_.back().outer_position;
}

}  // namespace nbmilter
