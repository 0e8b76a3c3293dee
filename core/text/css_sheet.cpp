#include "core/text/css_sheet.h"

#include "core/text/ascii.h"
#include "core/text/css_syntax.h"

namespace nbmilter {
namespace {

// Each level reads what lies in it once more.
constexpr size_t kMaxNesting = 4;
constexpr size_t kMaxSelectorBytes = 16 * 1024;
constexpr size_t kMaxAttributeTests = 256;

// Old mail wraps its sheets in an HTML comment.
std::string_view without_comment_marks(std::string_view prelude) {
  for (prelude = trim(prelude); prelude.starts_with("<!--") || prelude.starts_with("-->");)
    prelude = trim(prelude.substr(prelude.front() == '<' ? 4 : 3));
  return prelude;
}

}  // namespace

void StyleSheet::add(std::string_view css, Views views) {
  add_rules(without_css_comments(css), {views});
}

const std::vector<uint32_t>& StyleSheet::steps_under(SelectorKey key) const {
  static const std::vector<uint32_t> kNone;
  const auto found = index_.find(key);
  return found == index_.end() ? kNone : found->second;
}

void StyleSheet::add_rules(std::string_view css, Context context) {
  if (context.views == 0) return;
  if (++context.depth > kMaxNesting) is_complete_ = false;
  while (is_complete_ && !(css = without_comment_marks(css)).empty()) {
    const bool is_at_rule = css.front() == '@';
    const auto [prelude, stop] = take_css_until(css, is_at_rule ? ";{" : "{");
    if (stop != '{') continue;
    const std::string_view block = take_css_until(css, "}").text;
    if (is_at_rule) {
      add_at_rule(prelude.substr(1), block, context);
    } else {
      add_rule(prelude, block, context);
    }
  }
}

void StyleSheet::add_at_rule(std::string_view prelude, std::string_view block, Context context) {
  const std::string name = lower_case(take_css_name(prelude));
  if (name == "media") {
    std::string storage;
    const std::string_view queries = plain_css(prelude, storage);
    context.views &= views_of_media(queries);
    context.is_dark = context.is_dark || (context.views == kUnusual && queries.contains("dark"));
    add_rules(block, context);
  } else if (name == "supports" || name == "layer" || name == "container" || name == "scope") {
    context.views &= kUnusual;
    add_rules(block, context);
  }
}

void StyleSheet::add_rule(std::string_view prelude, std::string_view block, Context context) {
  Style style;
  if (!read_declarations(block, 0, style)) {
    // Nested rules are not worked out, so anything may come of this element's style.
    add_declaration(style, {.property = Property::is_doubtful, .code = 1});
  }
  if (style.empty()) return;
  for (Declaration& declaration : style) {
    // In dark mode a client changes the colours that the sheet leaves.
    const bool is_colour =
        declaration.property == Property::colour || declaration.property == Property::background_colour;
    if (context.is_dark && is_colour) declaration.unit = Declaration::Unit::unknown;
  }
  const size_t first_step = steps_.size();
  bool is_valid = true;
  while (!prelude.empty() && is_complete_) {
    const std::string_view text = trim(take_css_until(prelude, ",").text);
    if (text.size() > kMaxSelectorBytes) {
      is_complete_ = false;
    } else if (std::optional<Selector> selector = parse_selector(text, ignores_case_)) {
      is_valid = is_valid && selector->views != kUnusual;
      add_selector(*selector, context.views & selector->views);
    } else {
      is_valid = false;
    }
  }
  // A browser drops a rule if it does not know one of its selectors.
  for (size_t index = first_step; !is_valid && index < steps_.size(); ++index)
    steps_[index].views &= kUnusual;
  if (steps_.size() > first_step) styles_.push_back(std::move(style));
}

void StyleSheet::add_selector(Selector& selector, Views views) {
  if (views == 0) return;
  for (AttributeTest& test : selector.tests) {
    if (!std::ranges::contains(tests_, test.key, &AttributeTest::key)) tests_.push_back(std::move(test));
  }
  if (steps_.size() + selector.compounds.size() > kMaxSteps || tests_.size() > kMaxAttributeTests) {
    is_complete_ = false;
    return;
  }
  for (Compound& compound : selector.compounds) {
    // A tag name comes first, and is the key that most elements share.
    index_[compound.keys.empty() ? kAnyElement : compound.keys.back()].push_back(
        static_cast<uint32_t>(steps_.size()));
    steps_.push_back({std::move(compound)});
  }
  steps_.back().views = views;
  steps_.back().rank = selector.specificity << 15 | static_cast<uint32_t>(steps_.size());
  steps_.back().style = styles_.size();
}

}  // namespace nbmilter
