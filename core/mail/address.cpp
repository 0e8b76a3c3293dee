#include "core/mail/address.h"

#include <array>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// `text` starts after the opening bracket.
void skip_comment(std::string_view& text) {
  for (size_t open = 1; open > 0 && !text.empty(); text.remove_prefix(1)) {
    if (text.front() == '(') ++open;
    if (text.front() == ')') --open;
    if (text.front() == '\\' && text.size() > 1) text.remove_prefix(1);
  }
}

// Removes and returns the content of a quoted string, and its closing quote.
std::string_view take_quoted(std::string_view& text) {
  size_t size = 0;
  while (size < text.size() && text[size] != '"') size += text[size] == '\\' ? 2 : 1;
  const std::string_view content = text.substr(0, size);
  text.remove_prefix(std::min(text.size(), size + 1));
  return content;
}

// Removes and returns a word, or one character that has a meaning.
std::string_view take_address_token(std::string_view& text) {
  static constexpr auto kIsSpecial = [] {
    std::array<bool, 256> table{};
    for (const char c : std::string_view(" \t(\"@<>:,;=")) table[static_cast<uint8_t>(c)] = true;
    return table;
  }();
  const auto* end = std::ranges::find_if(text, [](char c) { return kIsSpecial[static_cast<uint8_t>(c)]; });
  const std::string_view token(text.begin(), std::max(end, text.begin() + 1));
  text.remove_prefix(token.size());
  return token;
}

// Gathers a local part and a domain from the words around an '@'.
class AddressText {
 public:
  void add(std::string_view word) {
    std::string& side = has_sign_ ? domain_ : user_;
    // The obsolete syntax allows blanks around dots. Any other blank parts a name from the address.
    const bool is_apart = follows_blank_ && !side.empty() && !side.ends_with('.') && !word.starts_with('.');
    follows_blank_ = false;
    is_done_ = is_done_ || (is_apart && has_sign_);
    if (is_done_) return;
    if (is_apart) side.clear();
    side += word;
  }
  void add_blank() { follows_blank_ = true; }
  void add_sign() {
    if (is_done_) return;
    if (has_sign_) user_.append("@").append(domain_);
    domain_.clear();
    has_sign_ = true;
  }

  std::string address() const {
    const std::string host = domain_.starts_with('[') ? lower_case(domain_) : canonical_host(domain_);
    if (host.empty()) return {};
    std::string address;
    address.reserve(user_.size() + 1 + host.size());
    make_lower_case(address.append(user_));
    address.append("@").append(host);
    return address;
  }

 private:
  std::string user_;
  std::string domain_;
  bool has_sign_ = false;
  bool follows_blank_ = false;
  bool is_done_ = false;
};

// An encoded word is part of a name, whatever it holds. Its length, or 0 if none is next.
size_t encoded_word_size(std::string_view text) {
  constexpr size_t kMaxSize = 1000;
  if (!text.starts_with("=?")) return 0;
  text = text.substr(0, kMaxSize);
  size_t end = 1;
  for (int mark = 0; mark < 3 && end != std::string_view::npos; ++mark) end = text.find('?', end + 1);
  return end < text.size() && text.substr(end).starts_with("?=") ? end + 2 : 0;
}

}  // namespace

std::string take_mail_address(std::string_view& field) {
  AddressText text;
  bool in_brackets = false;
  while (!field.empty()) {
    if (const size_t size = in_brackets ? 0 : encoded_word_size(field); size > 0) {
      field.remove_prefix(size);
      continue;
    }
    const std::string_view next = take_address_token(field);
    switch (next[0]) {
      case '(':
        skip_comment(field);
        [[fallthrough]];
      case ' ':
      case '\t':
        text.add_blank();
        break;
      case '"':
        // A quote that is never closed would hide the address.
        if (field.contains("\"")) text.add(take_quoted(field));
        break;
      case '@':
        text.add_sign();
        break;
      case '<':
        in_brackets = true;
        text = {};
        break;
      case ':':  // ends a group's name or a route
        text = {};
        break;
      case ',':
      case ';':
        if (in_brackets) break;
        [[fallthrough]];
      case '>':
        if (std::string address = text.address(); !address.empty()) return address;
        in_brackets = false;
        text = {};
        break;
      default:
        text.add(next);
    }
  }
  return text.address();
}

std::string mail_address(std::string_view field) {
  return take_mail_address(field);
}

std::string mail_domain(std::string_view field) {
  std::string address = mail_address(field);
  address.erase(0, address.rfind('@') + 1);
  return address;
}

}  // namespace nbmilter
