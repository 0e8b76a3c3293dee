#include "core/mail/parameters.h"

#include <charconv>
#include <map>

#include "core/mail/header_text.h"
#include "core/text/ascii.h"
#include "core/text/charset.h"
#include "core/text/percent.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxToken = 80;
constexpr size_t kMaxText = 4096;

// Passes over white space and comments.
void skip_filler(std::string_view& text) {
  for (size_t open = 0; !text.empty(); text.remove_prefix(1)) {
    if (text.front() == '(') {
      ++open;
    } else if (open > 0) {
      open -= text.front() == ')' ? 1 : 0;
    } else if (!is_space(text.front())) {
      return;
    }
  }
}

template <class Predicate>
std::string_view take_while(std::string_view& text, Predicate belongs) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, belongs));
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_token(std::string_view& text) {
  skip_filler(text);
  return take_while(
      text, [](char c) { return c > ' ' && c != ';' && c != '=' && c != '(' && c != '"' && c != ','; });
}

std::string take_value(std::string_view& text, bool is_text) {
  take_while(text, is_space);
  if (!text.starts_with('"')) {
    return std::string(trim(take_while(text, [&](char c) { return c != ';' && (is_text || !is_space(c)); })));
  }
  std::string value;
  size_t at = 1;
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) ++at;
    value += text[at];
  }
  text.remove_prefix(std::min(text.size(), at + 1));
  return value;
}

struct Parameter {
  std::string bytes;
  std::string charset;
};

struct Piece {
  std::string bytes;
  bool is_encoded;
};

Parameter join(const std::map<unsigned, Piece>& pieces) {
  Parameter joined;
  for (const auto& [number, piece] : pieces) {
    std::string_view bytes = piece.bytes;
    if (piece.is_encoded && number == pieces.begin()->first && std::ranges::count(bytes, '\'') >= 2) {
      joined.charset = lower_case(take_until(bytes, '\''));
      take_until(bytes, '\'');  // the language
    }
    joined.bytes += piece.is_encoded ? percent_decoded(bytes) : std::string(bytes);
  }
  return joined;
}

Parameter find_parameter(std::string_view text, std::string_view wanted, bool is_text) {
  Parameter plain;
  std::map<unsigned, Piece> pieces;
  while (!text.empty()) {
    std::string_view name = take_token(text);
    skip_filler(text);
    if (!text.starts_with('=')) {
      if (name.empty() && !text.empty()) text.remove_prefix(1);
      continue;
    }
    text.remove_prefix(1);
    const bool is_piece = name.contains('*');
    const bool is_encoded = name.ends_with('*');
    const bool is_wanted = equal_ignoring_case(take_until(name, '*'), wanted);
    std::string value = take_value(text, is_text && is_wanted);
    if (is_wanted && is_piece) {
      unsigned number = 0;
      std::from_chars(name.data(), name.data() + name.size(), number);
      pieces.try_emplace(number, Piece{std::move(value), is_encoded});
    } else if (is_wanted && plain.bytes.empty()) {
      plain.bytes = std::move(value);
    }
  }
  return pieces.empty() ? plain : join(pieces);
}

}  // namespace

std::string leading_token(std::string_view value) {
  skip_filler(value);
  if (value.starts_with('"')) value.remove_prefix(1);
  std::string token(take_token(value));
  skip_filler(value);
  if (value.starts_with('/')) token += take_token(value);
  if (token.ends_with('/')) token += take_token(value);
  return lower_case(std::string_view(token).substr(0, kMaxToken));
}

std::string token_parameter(std::string_view value, std::string_view name) {
  return find_parameter(value, name, false).bytes;
}

std::string text_parameter(std::string_view value, std::string_view name) {
  const Parameter found = find_parameter(value, name, true);
  return found.bytes.empty() ? ""
                             : decode_header_text(to_utf8(found.bytes.substr(0, kMaxText), found.charset));
}

}  // namespace nbmilter
