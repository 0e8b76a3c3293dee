#include "core/text/css_selector.h"

#include <array>

#include "core/text/ascii.h"
#include "core/text/css_syntax.h"

namespace nbmilter {
namespace {

constexpr uint32_t kTypeWeight = 1;
constexpr uint32_t kClassWeight = 1 << 5;
constexpr uint32_t kIdWeight = 1 << 10;
constexpr uint32_t kMaxSpecificity = (1 << 15) - 1;
constexpr size_t kMaxTestedValue = 256;

// These match nothing that has text until the reader acts, or only a part of it.
constexpr auto kNeverWhole = std::to_array<std::string_view>(
    {"hover", "active", "focus", "focus-within", "focus-visible", "visited", "target", "empty", "before",
     "after", "first-letter", "first-line", "selection", "placeholder", "marker"});

void skip_spaces(std::string_view& css) {
  while (!css.empty() && is_space(css.front())) css.remove_prefix(1);
}

bool take_if(std::string_view& css, char c) {
  const bool is_next = css.starts_with(c);
  if (is_next) css.remove_prefix(1);
  return is_next;
}

// `css` is what stands between the brackets.
std::optional<AttributeTest> parse_attribute_test(std::string_view css) {
  AttributeTest test;
  test.key = selector_key('[', css);
  css = trim(css);
  test.name = lower_case(take_css_name(css));
  skip_spaces(css);
  if (test.name.empty() || css.size() > kMaxTestedValue) return std::nullopt;
  if (css.empty()) return test;
  test.operation = css.front();
  if (std::string_view("~|^$*").contains(css.substr(0, 1))) css.remove_prefix(1);
  if (!take_if(css, '=')) return std::nullopt;
  skip_spaces(css);
  if (const char quote = css.starts_with('\'') ? '\'' : '"'; take_if(css, quote)) {
    test.value = take_until(css, quote);
  } else {
    test.value = take_css_name(css);
  }
  test.ignores_case = equal_ignoring_case(trim(css), "i");
  if (test.ignores_case) make_lower_case(test.value);
  return test.ignores_case || trim(css).empty() ? std::optional(test) : std::nullopt;
}

class SelectorParser {
 public:
  SelectorParser(std::string_view css, bool ignores_case) : css_(trim(css)), ignores_case_(ignores_case) {}

  std::optional<Selector> parse() {
    for (auto relation = Compound::Relation::none; !css_.empty(); relation = take_relation()) {
      selector_.compounds.push_back({relation, {}});
      if (!take_compound()) return std::nullopt;
      if (css_.empty()) return std::move(selector_);
    }
    return std::nullopt;
  }

 private:
  Compound::Relation take_relation() {
    using enum Compound::Relation;
    skip_spaces(css_);
    const auto relation = take_if(css_, '>')   ? parent
                          : take_if(css_, '+') ? sibling_just_before
                          : take_if(css_, '~') ? sibling_before
                                               : ancestor;
    if (relation != parent && relation != ancestor) selector_.views &= kDesktop | kUnusual;
    skip_spaces(css_);
    return relation;
  }

  bool take_compound() {
    const size_t size = css_.size();
    if (!take_if(css_, '*')) {
      if (const std::string name = take_css_name(css_); !name.empty())
        require(selector_key('<', name, true), kTypeWeight);
    }
    while (!css_.empty() && !is_space(css_.front()) && !std::string_view(">+~").contains(css_.front())) {
      const char sign = css_.front();
      css_.remove_prefix(1);
      if (!(sign == '[' ? take_attribute_test() : sign == ':' ? take_pseudo_class() : take_named(sign)))
        return false;
    }
    return css_.size() < size;
  }

  bool take_named(char sign) {
    const bool is_number = !css_.empty() && is_digit(css_.front());
    const std::string name = take_css_name(css_);
    require(selector_key(sign, name, ignores_case_), sign == '#' ? kIdWeight : kClassWeight);
    return (sign == '.' || sign == '#') && !name.empty() && !is_number;
  }

  bool take_attribute_test() {
    std::optional<AttributeTest> test = parse_attribute_test(take_css_until(css_, "]").text);
    if (!test) return false;
    require(test->key, kClassWeight);
    selector_.tests.push_back(std::move(*test));
    selector_.views &= kDesktop | kUnusual;
    return true;
  }

  bool take_pseudo_class() {
    const bool is_element = take_if(css_, ':');
    const std::string name = lower_case(take_css_name(css_));
    if (take_if(css_, '(')) take_css_until(css_, ")");
    if (name == "root" || name == "link") {
      require(selector_key('<', name == "root" ? "html" : "a"), kClassWeight);
    } else if (std::ranges::contains(kNeverWhole, name)) {
      selector_.views = 0;
    } else {
      selector_.views &= kUnusual;
      add_specificity(kClassWeight);
      return !is_element && !name.empty();
    }
    return true;
  }

  void require(SelectorKey key, uint32_t weight) {
    selector_.compounds.back().keys.push_back(key);
    add_specificity(weight);
  }

  void add_specificity(uint32_t weight) {
    selector_.specificity = std::min(selector_.specificity + weight, kMaxSpecificity);
  }

  std::string_view css_;
  bool ignores_case_;
  Selector selector_;
};

}  // namespace

// FNV-1a.
SelectorKey selector_key(char sign, std::string_view name, bool ignores_case) {
  constexpr SelectorKey kPrime = 0x100000001b3;
  SelectorKey key = (0xcbf29ce484222325 ^ static_cast<uint8_t>(sign)) * kPrime;
  for (const char c : name) key = (key ^ static_cast<uint8_t>(ignores_case ? to_lower(c) : c)) * kPrime;
  return key;
}

bool AttributeTest::passes(std::string_view actual) const {
  const std::string lower = ignores_case ? lower_case(actual) : "";
  if (ignores_case) actual = lower;
  switch (operation) {
    case '=':
      return actual == value;
    case '|':
      return actual == value || actual.starts_with(value + '-');
    case '^':
      return !value.empty() && actual.starts_with(value);
    case '$':
      return !value.empty() && actual.ends_with(value);
    case '*':
      return !value.empty() && actual.contains(value);
    case '~':
      while (!actual.empty()) {
        if (take_until(actual, ' ') == value) return !value.empty();
      }
      return false;
    default:
      return true;
  }
}

std::optional<Selector> parse_selector(std::string_view css, bool ignores_case) {
  return SelectorParser(css, ignores_case).parse();
}

}  // namespace nbmilter
