#include "core/text/css_syntax.h"

#include <array>
#include <charconv>

#include "core/text/ascii.h"
#include "core/text/utf8.h"

namespace nbmilter {
namespace {

constexpr auto kIsPunctuation = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view(",;{}[]()\"'\\/")) table[static_cast<uint8_t>(c)] = true;
  return table;
}();

size_t past_first_of(std::string_view css, size_t at, char end, char other_end) {
  for (; at < css.size(); ++at) {
    if (css[at] == '\\') {
      ++at;
    } else if (css[at] == end || css[at] == other_end) {
      return at + 1;
    }
  }
  return css.size();
}

// Where the comment, string, escape or unquoted address at `at` ends; `at` if none starts there.
size_t past_opaque(std::string_view css, size_t at) {
  const char c = css[at];
  if (c == '\\') return std::min(css.size(), at + 2);
  if (c == '"' || c == '\'') return past_first_of(css, at + 1, c, '\n');
  if (css.substr(at).starts_with("/*")) return std::min(css.size() - 2, css.find("*/", at + 2)) + 2;
  if (c != '(' || at < 3 || !equal_ignoring_case(css.substr(at - 3, 3), "url")) return at;
  const size_t start = css.find_first_not_of(" \t\n", at + 1);
  const bool is_quoted = start < css.size() && (css[start] == '"' || css[start] == '\'');
  return is_quoted ? at : past_first_of(css, at, ')', ')');
}

// `css` starts after the backslash.
void take_escape(std::string_view& css, std::string& text) {
  UChar32 character = 0;
  size_t size = 0;
  for (; size < std::min<size_t>(css.size(), 6) && hex_value(css[size]) >= 0; ++size)
    character = character * 16 + hex_value(css[size]);
  if (size == 0) {
    text += css.substr(0, 1);
  } else {
    append_character(text, character > 0 && U_IS_UNICODE_CHAR(character) ? character : 0xfffd);
  }
  if (size < css.size() && (size == 0 || is_space(css[size]))) ++size;
  css.remove_prefix(size);
}

}  // namespace

CssPiece take_css_until(std::string_view& css, std::string_view stops) {
  std::string closers;
  for (size_t at = 0; at < css.size(); ++at) {
    const char c = css[at];
    if (!kIsPunctuation[static_cast<uint8_t>(c)]) continue;
    if (closers.empty() && std::ranges::contains(stops, c)) {
      const CssPiece piece{css.substr(0, at), c};
      css.remove_prefix(at + 1);
      return piece;
    }
    if (const size_t end = past_opaque(css, at); end != at) {
      at = end - 1;
    } else if (c == '(' || c == '[' || c == '{') {
      closers += c == '(' ? ')' : c == '[' ? ']' : '}';
    } else if (closers.ends_with(c)) {
      closers.pop_back();
    }
  }
  const CssPiece rest{css};
  css.remove_prefix(css.size());
  return rest;
}

std::string without_css_comments(std::string_view css) {
  if (!css.contains("/*")) return std::string(css);
  std::string kept;
  size_t copied = 0;
  for (size_t at = 0; at < css.size(); ++at) {
    if (!kIsPunctuation[static_cast<uint8_t>(css[at])]) continue;
    const size_t end = std::max(at + 1, past_opaque(css, at));
    if (css.substr(at).starts_with("/*")) {
      kept.append(css.substr(copied, at - copied)).append(" ");
      copied = end;
    }
    at = end - 1;
  }
  return kept.append(css.substr(copied));
}

std::string take_css_name(std::string_view& css) {
  std::string name;
  while (!css.empty()) {
    const char c = css.front();
    if (!is_alphanumeric(c) && c != '-' && c != '_' && c != '\\' && is_ascii(c)) break;
    css.remove_prefix(1);
    if (c == '\\') {
      take_escape(css, name);
    } else {
      name += c;
    }
  }
  return name;
}

std::string_view plain_css(std::string_view css, std::string& storage) {
  const auto needs_work = [](char c) { return is_upper(c) || c == '/' || c == '\\'; };
  css = trim(css);
  if (std::ranges::none_of(css, needs_work)) return css;
  storage = without_css_comments(css);
  if (storage.contains('\\')) {
    std::string resolved;
    for (css = storage; !css.empty();) {
      resolved += take_until(css, '\\');
      take_escape(css, resolved);
    }
    storage = std::move(resolved);
  }
  make_lower_case(storage);
  return trim(storage);
}

std::string_view take_css_word(std::string_view& value) {
  const auto parts_words = [](char c) { return is_space(c) || c == ',' || c == '/'; };
  while (!value.empty() && parts_words(value.front())) value.remove_prefix(1);
  const std::string_view start = value;
  while (!value.empty() && !parts_words(value.front()) && value.front() != '(') value.remove_prefix(1);
  if (value.starts_with('(')) {
    value.remove_prefix(1);
    take_css_until(value, ")");
  }
  return start.substr(0, start.size() - value.size());
}

std::string_view arguments_of(std::string_view function) {
  take_until(function, '(');
  return function.substr(0, function.rfind(')'));
}

std::optional<CssNumber> parse_css_number(std::string_view word) {
  constexpr float kLargest = 1e9;  // keeps sums finite
  if (word.starts_with("calc(")) word = trim(arguments_of(word));
  if (word.starts_with('+')) word.remove_prefix(1);
  const size_t digits = word.starts_with('-') ? 1 : 0;
  if (word.size() <= digits || (!is_digit(word[digits]) && word[digits] != '.')) return std::nullopt;
  const char* end = word.data() + word.size();
  float value = 0;
  const auto [unit, error] = std::from_chars(word.data(), end, value);
  if (error != std::errc()) return std::nullopt;
  return CssNumber{std::clamp(value, -kLargest, kLargest), {unit, end}};
}

}  // namespace nbmilter
