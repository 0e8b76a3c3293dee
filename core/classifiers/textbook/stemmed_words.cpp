#include "core/classifiers/textbook/stemmed_words.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "core/classifiers/textbook/stemmer.h"
#include "core/mail/header_text.h"
#include "core/text/ascii.h"
#include "core/text/utf8.h"

namespace nbmilter {
namespace {

std::string header_text(const Message& message) {
  std::string text;
  for (const Field& field : message.fields) {
    text.append(field.name).append(": ").append(decode_header_text(field.value)) += '\n';
  }
  return text;
}

std::string body_text(const Message& message) {
  const auto plain = std::ranges::find(message.parts, "text/plain", &Part::type);
  if (plain != message.parts.end()) return plain->text;
  const auto html = std::ranges::find(message.parts, "text/html", &Part::type);
  if (html == message.parts.end()) return {};

  // Words are only counted, so it does not matter where the links stood.
  std::string text = html->text;
  for (const Link& link : html->links) text += link.is_image ? "" : " HYPERLINK";
  return text;
}

// `change` sees each character and returns the one to put in its place.
template <class Change>
std::string with_each_character(std::string_view text, Change change) {
  std::string changed;
  changed.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const UChar32 character = next_character(text, at);
    append_character(changed, character < 0 ? ' ' : change(character));
  }
  return changed;
}

UChar32 space_for_punctuation(UChar32 character) {
  const bool is_of_a_word = (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
  return is_of_a_word || character == '_' ? character : ' ';
}

// `match_size` sees the text from some point on and returns how much of its start to replace.
template <class MatchSize>
std::string with_matches_replaced(std::string_view text, MatchSize match_size, std::string_view replacement) {
  std::string changed;
  changed.reserve(text.size());
  while (!text.empty()) {
    const size_t size = match_size(text);
    if (size == 0) changed += text.front();
    if (size > 0) changed += replacement;
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return changed;
}

size_t url_size(std::string_view text) {
  for (const std::string_view start : {"http://", "https://", "ftp://", "www."}) {
    if (starts_ignoring_case(text, start)) return std::min(text.find_first_of(" \n<>\"'"), text.size());
  }
  return 0;
}

// 12, 1.5 or 2.5e-3
size_t number_size(std::string_view text) {
  const auto digits_end = [text](size_t at) {
    while (at < text.size() && is_digit(text[at])) ++at;
    return at;
  };
  size_t size = digits_end(0);
  if (size == 0) return 0;
  for (const std::string_view joint : {".", "e", "e+", "e-"}) {
    const size_t digits = size + joint.size();
    if (starts_ignoring_case(text.substr(size), joint) && digits_end(digits) > digits)
      size = digits_end(digits);
  }
  return size;
}

std::vector<std::string> split_at_spaces(std::string_view text) {
  std::vector<std::string> words;
  while (!(text = trim(text)).empty()) {
    words.emplace_back(text.begin(), std::ranges::find_if(text, is_space));
    text.remove_prefix(words.back().size());
  }
  return words;
}

}  // namespace

std::vector<std::string> stemmed_words(const Message& message, const LogisticSettings& steps) {
  std::string text = body_text(message);
  if (!steps.strip_headers) text = header_text(message) + text;
  if (steps.lower_case) text = with_each_character(text, u_tolower);
  if (steps.replace_urls) text = with_matches_replaced(text, url_size, " URL ");
  if (steps.replace_numbers) text = with_matches_replaced(text, number_size, "NUMBER");
  if (steps.remove_punctuation) {
    text = with_each_character(text, space_for_punctuation);
  }
  std::vector<std::string> words = split_at_spaces(text);
  if (steps.stem) stem_each(words);
  return words;
}

}  // namespace nbmilter
