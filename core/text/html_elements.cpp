#include "core/text/html_elements.h"

#include <algorithm>
#include <utility>

namespace nbmilter {
namespace {

// Past the first depth only elements with a style are tracked, and past the second none is.
constexpr size_t kPlainDepth = 512;
constexpr size_t kStyledDepth = 1024;
// How many elements one tag may reopen or restyle.
constexpr size_t kMaxMended = 6;

}  // namespace

char gap_at_edge(Tag tag, const Looks& looks) {
  const Display display = looks.display();
  if (display == Display::block || display == Display::row || display == Display::table) return '\n';
  return display == Display::cell || (display == Display::in_line_box && tag.display != Display::in_line)
             ? ' '
             : 0;
}

const Looks& OpenElements::parent_looks(Tag tag) const {
  if (stack_.empty()) return page_;
  const size_t table = innermost_[Tag::table];
  const bool strays = stack_.back().tag.is_table_frame() && !tag.belongs_in_table() && table > 1;
  return strays ? stack_[table - 2].looks : stack_.back().looks;
}

void OpenElements::make_way_for(Tag tag) {
  const size_t table = innermost_[Tag::table];
  if (tag.display != Display::in_line) close_within(Tag::svg, table);
  if (tag.belongs_in_table() || tag.id == Tag::table) make_way_in_table(tag);
  if (tag.display == Display::block || tag.id == Tag::table)
    close_within(Tag::p, std::max<size_t>(table, innermost_[Tag::button]));
  switch (tag.id) {
    case Tag::li:
      close_within(tag.id, std::max<size_t>({table, innermost_[Tag::ul], innermost_[Tag::ol]}));
      break;
    case Tag::dt:
    case Tag::dd:
      close_within(Tag::dt, std::max<size_t>(table, innermost_[Tag::dl]));
      close_within(Tag::dd, std::max<size_t>(table, innermost_[Tag::dl]));
      break;
    case Tag::heading:
      close_within(tag.id, depth() - 1);
      break;
    case Tag::a:
    case Tag::option:
    case Tag::button:
      close(tag);
      break;
    default:
      break;
  }
}

void OpenElements::make_way_in_table(Tag tag) {
  size_t parent = innermost_[Tag::table];
  if (parent == 0) {
    if (tag.id == Tag::td || tag.id == Tag::tr) close_within(Tag::td, 0);
  } else if (tag.id == Tag::table) {
    if (cell() < parent) close_from(parent);
  } else {
    if (tag.id == Tag::tr || tag.id == Tag::td) parent = std::max<size_t>(parent, innermost_[Tag::section]);
    if (tag.id == Tag::td) parent = std::max<size_t>(parent, innermost_[Tag::tr]);
    close_from(parent + 1);
  }
}

void OpenElements::reopen_formatting() {
  const auto others = std::ranges::find(unclosed_, cell(), &Unclosed::cell);
  for (const Unclosed& each : std::span(others, unclosed_.end()))
    open(each.tag, each.style, parent_looks().of_child(each.style, each.tag.display));
  unclosed_.erase(others, unclosed_.end());
}

void OpenElements::open(Tag tag, std::span<const Declaration> style, const Looks& looks) {
  if (depth() >= (style.empty() ? kPlainDepth : kStyledDepth)) {
    if (!style.empty()) stack_.back().looks.add_doubt();
    return;
  }
  const auto position = static_cast<uint16_t>(depth() + 1);
  const bool is_block = tag.display != Display::in_line || stack_.empty();
  stack_.push_back({tag, std::exchange(innermost_[tag.id], position),
                    is_block ? position : stack_.back().block_position, static_cast<uint32_t>(styles_.size()),
                    looks});
  styles_.insert(styles_.end(), style.begin(), style.end());
}

bool OpenElements::close(Tag tag) {
  // Text after these end tags still belongs to the body.
  if (tag.id == Tag::body || tag.id == Tag::html || stack_.empty()) return false;
  if (tag.kind == Tag::Kind::formatting) return close_formatting(tag);
  if (tag.id == Tag::table || tag.id == Tag::html_template) return close_within(tag.id, 0);
  const bool ends_blocks = tag.display != Display::in_line || tag.id == Tag::svg;
  return close_within(tag.id, ends_blocks ? innermost_[Tag::table] : stack_.back().block_position);
}

bool OpenElements::close_formatting(Tag tag) {
  for (size_t index = unclosed_.size(); index > 0 && unclosed_[index - 1].cell == cell(); --index) {
    if (unclosed_[index - 1].tag.id != tag.id) continue;
    unclosed_.erase(unclosed_.begin() + static_cast<ptrdiff_t>(index) - 1);
    return true;
  }
  const size_t position = innermost_[tag.id];
  if (position <= innermost_[Tag::table]) return false;
  Element& ended = stack_[position - 1];
  if (stack_.back().block_position < position || depth() - position > kMaxMended) {
    ended.tag.kind = Tag::Kind::ordinary;  // so that it is not reopened
    close_from(position);
    return true;
  }
  // The blocks that were opened in it go on without its style.
  innermost_[tag.id] = ended.outer_position;
  ended = {Tag(), 0, ended.block_position, ended.style_start,
           position > 1 ? stack_[position - 2].looks : page_};
  for (size_t inner = position + 1; inner <= depth(); ++inner) {
    Element& element = stack_[inner - 1];
    element.looks = stack_[inner - 2].looks.of_child(style_at(inner), element.tag.display);
  }
  return true;
}

char OpenElements::take_gap() {
  return std::exchange(gap_, 0);
}

std::span<const Declaration> OpenElements::style_at(size_t position) const {
  const size_t start = stack_[position - 1].style_start;
  const size_t end = position < depth() ? stack_[position].style_start : styles_.size();
  return std::span(styles_).subspan(start, stack_[position - 1].tag.id == Tag::none ? 0 : end - start);
}

bool OpenElements::close_within(Tag::Id id, size_t scope_position) {
  const bool is_in_scope = innermost_[id] > scope_position;
  if (is_in_scope) close_from(innermost_[id]);
  return is_in_scope;
}

void OpenElements::close_from(size_t position) {
  for (; depth() >= position; stack_.pop_back()) {
    const Element& element = stack_.back();
    const std::span<const Declaration> style = style_at(depth());
    const bool matters =
        element.tag.kind == Tag::Kind::formatting && (!style.empty() || element.tag.id == Tag::font);
    if (matters && cell() < position && unclosed_.size() < kMaxMended) {
      // Those that are closed later were opened earlier.
      const auto first_here = std::ranges::find(unclosed_, cell(), &Unclosed::cell);
      unclosed_.insert(first_here, {element.tag, cell(), Style(style.begin(), style.end())});
    }
    if (gap_ != '\n') {
      if (const char gap = gap_at_edge(element.tag, element.looks); gap != 0) gap_ = gap;
    }
    innermost_[element.tag.id] = element.outer_position;
    styles_.erase(styles_.begin() + element.style_start, styles_.end());
  }
  while (!unclosed_.empty() && unclosed_.back().cell > cell()) unclosed_.pop_back();
}

}  // namespace nbmilter
