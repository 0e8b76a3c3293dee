#include "core/text/css_matcher.h"

#include <utility>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// A unit of work is one key, test or declaration looked at.
constexpr size_t kWorkPerByte = 8;
constexpr size_t kMaxOpenMatches = 64 * 1024;

}  // namespace

void SelectorMatcher::prepare_for(size_t bytes) {
  work_left_ += bytes * kWorkPerByte;
  progress_.resize(sheet_.steps().size());
}

bool SelectorMatcher::spend(size_t work) {
  has_given_up_ = has_given_up_ || work > work_left_;
  if (!has_given_up_) work_left_ -= work;
  return !has_given_up_;
}

void SelectorMatcher::begin_element(std::string_view name) {
  if (is_idle()) return;
  keys_ = {StyleSheet::kAnyElement, selector_key('<', name)};
  has_class_ = has_id_ = false;
}

void SelectorMatcher::attribute(std::string_view name, std::string_view value) {
  if (is_idle()) return;
  if (name == "class" && !std::exchange(has_class_, true)) {
    for (std::string_view rest = trim(value); !rest.empty();) {
      const std::string_view word(rest.begin(), std::ranges::find_if(rest, is_space));
      keys_.push_back(selector_key('.', word, sheet_.ignores_case()));
      rest = trim(rest.substr(word.size()));
    }
  } else if (name == "id" && !std::exchange(has_id_, true)) {
    keys_.push_back(selector_key('#', value, sheet_.ignores_case()));
  }
  spend(sheet_.attribute_tests().size() / 8);
  for (const AttributeTest& test : sheet_.attribute_tests()) {
    if (test.name != name) continue;
    const bool is_new = !std::ranges::contains(keys_, test.key);
    if (spend(1 + (keys_.size() + value.size()) / 16) && is_new && test.passes(value))
      keys_.push_back(test.key);
  }
}

void SelectorMatcher::close_to(size_t depth) {
  for (; !undo_.empty() && progress_[undo_.back().step].innermost_open.depth > depth; undo_.pop_back()) {
    Progress& progress = progress_[undo_.back().step];
    progress.last_closed = std::exchange(progress.innermost_open, undo_.back().outer);
  }
}

void SelectorMatcher::match(size_t depth, Style& style) {
  if (is_idle()) return;
  close_to(depth - 1);
  if (latest_at_depth_.size() <= depth) latest_at_depth_.resize(depth + 1);
  std::ranges::sort(keys_);
  keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
  matched_.clear();
  for (const SelectorKey key : keys_) {
    for (const uint32_t step : sheet_.steps_under(key)) {
      if (!spend(1 + sheet_.steps()[step].compound.keys.size() / 2)) return;
      if (matches(step, depth)) matched_.push_back(step);
    }
  }
  const Place place{static_cast<uint32_t>(depth), ++elements_};
  latest_at_depth_[depth] = place.number;
  for (const uint32_t step : matched_) {
    if (sheet_.steps()[step].views != 0) {
      apply(sheet_.steps()[step], style);
    } else {
      undo_.push_back({step, std::exchange(progress_[step].innermost_open, place)});
    }
  }
  has_given_up_ = has_given_up_ || undo_.size() > kMaxOpenMatches;
}

bool SelectorMatcher::matches(uint32_t step, size_t depth) const {
  using enum Compound::Relation;
  const Compound& compound = sheet_.steps()[step].compound;
  if (compound.relation != none) {
    const auto& [open, closed] = progress_[step - 1];
    const bool follows = closed.depth == depth && closed.number > latest_at_depth_[depth - 1];
    const bool is_related = compound.relation == ancestor ? open.depth > 0
                            : compound.relation == parent ? open.depth > 0 && open.depth == depth - 1
                            : compound.relation == sibling_before
                                ? follows
                                : follows && closed.number == latest_at_depth_[depth];
    if (!is_related) return false;
  }
  return std::ranges::all_of(compound.keys,
                             [&](SelectorKey key) { return std::ranges::binary_search(keys_, key); });
}

void SelectorMatcher::apply(const StyleSheet::Step& step, Style& style) {
  const Style& declared = sheet_.style_of(step);
  if (!spend(declared.size() * (1 + style.size() / 4))) return;
  for (Declaration declaration : declared) {
    declaration.rank |= step.rank;
    declaration.views &= step.views;
    add_declaration(style, declaration);
  }
}

}  // namespace nbmilter
