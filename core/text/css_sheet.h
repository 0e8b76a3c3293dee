#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/text/css_declarations.h"
#include "core/text/css_selector.h"

namespace nbmilter {

// The rules of all of a document's style sheets that bear on whether text can be seen.
class StyleSheet {
 public:
  static constexpr size_t kMaxSteps = 8192;

  // One compound of a selector. The one before it in the selector is the step before it.
  struct Step {
    Compound compound;
    // These are set on a selector's last step.
    Views views = 0;
    uint32_t rank = 0;
    size_t style = 0;
  };

  // A document with no doctype ignores the case of classes and ids.
  explicit StyleSheet(bool ignores_case) : ignores_case_(ignores_case) {}

  // Takes any text, in linear time.
  void add(std::string_view css, Views views);
  void mark_incomplete() { is_complete_ = false; }

  // False if rules were left out, past a limit.
  bool is_complete() const { return is_complete_; }
  bool ignores_case() const { return ignores_case_; }
  const std::vector<Step>& steps() const { return steps_; }
  const Style& style_of(const Step& step) const { return styles_[step.style]; }
  // Each step is listed under one of its keys, or under kAnyElement.
  static constexpr SelectorKey kAnyElement = 0;
  const std::vector<uint32_t>& steps_under(SelectorKey key) const;
  const std::vector<AttributeTest>& attribute_tests() const { return tests_; }

 private:
  struct Context {
    Views views;
    bool is_dark = false;
    size_t depth = 0;
  };

  void add_rules(std::string_view css, Context context);
  void add_at_rule(std::string_view prelude, std::string_view block, Context context);
  void add_rule(std::string_view prelude, std::string_view block, Context context);
  void add_selector(Selector& selector, Views views);

  bool ignores_case_;
  bool is_complete_ = true;
  std::vector<Step> steps_;
  std::vector<Style> styles_;
  std::vector<AttributeTest> tests_;
  std::unordered_map<SelectorKey, std::vector<uint32_t>> index_;
};

}  // namespace nbmilter
