#include "core/text/html_entities.h"

#include <array>
#include <charconv>

#include "core/text/ascii.h"
#include "core/text/charset.h"
#include "core/text/utf8.h"

namespace nbmilter {
namespace {

// It holds no pointer, since the loader would have to adjust each one at every start.
struct NamedEntity {
  char name[33];  // with its ';', but the oldest are also listed without
  char text[7];
};

constexpr NamedEntity kEntities[] = {
#include "entity_list.inc"
};

constexpr size_t kMaxReference = 34;

// Narrows the sorted list byte by byte. `text` is ASCII, with no zero byte. Null if no name starts it.
const NamedEntity* longest_match(std::string_view text) {
  static const auto kFirstWith = [] {
    std::array<const NamedEntity*, 129> first{};
    for (size_t c = 0; c < first.size(); ++c) {
      first[c] = std::ranges::partition_point(
          kEntities, [c](const NamedEntity& entity) { return static_cast<size_t>(entity.name[0]) < c; });
    }
    return first;
  }();
  if (text.size() < 2) return nullptr;
  const auto initial = static_cast<uint8_t>(text[0]);
  const NamedEntity* first = kFirstWith[initial];
  const NamedEntity* last = kFirstWith[initial + 1];
  const NamedEntity* match = nullptr;
  for (size_t at = 1; at < text.size() && first != last; ++at) {
    const auto byte_at = [at](const NamedEntity& entity) { return entity.name[at]; };
    first = std::partition_point(first, last,
                                 [&](const NamedEntity& entity) { return byte_at(entity) < text[at]; });
    last = std::partition_point(first, last,
                                [&](const NamedEntity& entity) { return byte_at(entity) == text[at]; });
    if (first != last && first->name[at + 1] == '\0') match = first;
  }
  return match;
}

// HTML reads the numbers 128 to 159 as windows-1252.
const std::string& windows_character(uint32_t number) {
  static const auto kCharacters = [] {
    std::array<std::string, 32> characters;
    for (size_t index = 0; index < characters.size(); ++index) {
      characters[index] = to_utf8(std::string(1, static_cast<char>(0x80 + index)), "windows-1252");
    }
    return characters;
  }();
  return kCharacters[number - 0x80];
}

}  // namespace

std::string_view EntityDecoder::decode(std::string_view text, bool is_last) {
  if (reference_.empty() && !text.contains('&')) return text;
  decoded_.clear();
  while (!text.empty()) {
    if (reference_.empty()) {
      const size_t ampersand = text.front() == '&' ? 0 : text.find('&');
      if (ampersand > 0) decoded_ += text.substr(0, ampersand);
      if (ampersand == std::string_view::npos) break;
      text.remove_prefix(ampersand + 1);
      reference_ += '&';
    } else if (extend(text.front()) || resolve(text.front())) {
      text.remove_prefix(1);
    }
  }
  if (is_last && !reference_.empty()) resolve(' ');
  return decoded_;
}

// False if `c` cannot be part of the reference.
bool EntityDecoder::extend(char c) {
  const std::string_view reference = reference_;
  if (reference.size() == 1 && c == '#') {
    reference_ += c;
    return true;
  }
  if (reference.starts_with("&#")) {
    const bool is_hex = reference.size() > 2 && to_lower(reference[2]) == 'x';
    if (!(is_hex ? hex_value(c) >= 0 : is_digit(c) || (reference.size() == 2 && to_lower(c) == 'x')))
      return false;
    const bool is_padding = c == '0' && reference.substr(is_hex ? 3 : 2) == "0";
    if (!is_padding && reference.size() < kMaxReference) reference_ += c;
    return true;
  }
  if (!is_alphanumeric(c) || reference.size() >= kMaxReference) return false;
  reference_ += c;
  return true;
}

// Writes out the reference that ends before `next`. True if `next` was its semicolon.
bool EntityDecoder::resolve(char next) {
  if (reference_.starts_with("&#")) return resolve_number(next);
  if (next == ';') reference_ += next;
  const std::string_view name = std::string_view(reference_).substr(1);
  const NamedEntity* entity = longest_match(name);
  const std::string_view matched = entity != nullptr ? entity->name : "";
  if (entity == nullptr || (in_attribute_ && !matched.ends_with(';') && (matched != name || next == '='))) {
    decoded_ += reference_;
  } else {
    decoded_.append(entity->text).append(name.substr(matched.size()));
  }
  reference_.clear();
  return next == ';';
}

bool EntityDecoder::resolve_number(char next) {
  const bool is_hex = reference_.size() > 2 && to_lower(reference_[2]) == 'x';
  const std::string_view digits = std::string_view(reference_).substr(is_hex ? 3 : 2);
  const bool has_digits = !digits.empty();
  uint32_t number = 0;  // and stays so if it is too large
  std::from_chars(digits.data(), digits.data() + digits.size(), number, is_hex ? 16 : 10);
  if (!has_digits) {
    decoded_ += reference_;
  } else if (number >= 0x80 && number < 0xa0) {
    decoded_ += windows_character(number);
  } else {
    const bool is_valid = number > 0 && number <= 0x10ffff && !U_IS_SURROGATE(number);
    append_character(decoded_, is_valid ? static_cast<UChar32>(number) : 0xfffd);
  }
  reference_.clear();
  return has_digits && next == ';';
}

}  // namespace nbmilter
