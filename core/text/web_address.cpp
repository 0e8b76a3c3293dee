#include "core/text/web_address.h"

#include <uriparser/Uri.h>

#include "core/text/ascii.h"
#include "core/text/host.h"
#include "core/text/percent.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxAddress = 2048;
constexpr size_t kMaxUser = 64;

// A parsed RFC 3986 reference. It points into its text.
class Uri {
 public:
  explicit Uri(std::string_view text)
      : is_valid_(uriParseSingleUriExA(&parts_, text.begin(), text.end(), nullptr) == URI_SUCCESS) {}
  Uri(const Uri& reference, const Uri& base)
      : is_valid_(reference.is_valid_ && base.is_valid_ &&
                  uriAddBaseUriA(&parts_, &reference.parts_, &base.parts_) == URI_SUCCESS) {}
  Uri(const Uri&) = delete;
  ~Uri() {
    if (is_valid_) uriFreeUriMembersA(&parts_);
  }

  // Null if it is not valid.
  const UriUriA* parts() const { return is_valid_ ? &parts_ : nullptr; }

 private:
  UriUriA parts_{};
  bool is_valid_;
};

std::string_view text_of(UriTextRangeA range) {
  return {range.first, range.afterLast};
}

bool is_slash(char c) {
  return c == '/' || c == '\\';
}

// A browser finds the authority after any number of slashes, leaning either way.
struct Outline {
  explicit Outline(std::string_view address) {
    const std::string_view letters(address.begin(), std::ranges::find_if_not(address, is_letter));
    if (!letters.empty() && address.substr(letters.size()).starts_with(':')) {
      scheme = letters;
      address.remove_prefix(letters.size() + 1);
    }
    for (; !address.empty() && is_slash(address.front()); address.remove_prefix(1)) ++slashes;
    const auto ends_authority = [](char c) { return is_slash(c) || c == '?' || c == '#'; };
    authority = {address.begin(), std::ranges::find_if(address, ends_authority)};
    rest = address.substr(authority.size());
  }

  std::string_view scheme;
  size_t slashes = 0;
  std::string_view authority;
  std::string_view rest;
};

// Browsers take bytes that RFC 3986 wants escaped.
void append_escaped(std::string& text, std::string_view piece, std::string_view also_allowed) {
  for (size_t at = 0; at < piece.size(); ++at) {
    const char c = piece[at];
    const bool is_allowed = is_alphanumeric(c) || c == '.' || starts_percent_escape(piece.substr(at)) ||
                            std::string_view("-_~!$&'()*+,;=:").contains(piece.substr(at, 1)) ||
                            also_allowed.contains(piece.substr(at, 1));
    if (is_allowed) {
      text += c;
    } else {
      text += percent_encoded(piece.substr(at, 1));
    }
  }
}

std::string escaped_authority(std::string_view authority) {
  std::string text = "//";
  if (const size_t sign = authority.rfind('@'); sign != std::string_view::npos) {
    append_escaped(text, authority.substr(0, sign), "");
    authority.remove_prefix(sign);
  }
  append_escaped(text, authority, "@[]");
  return text;
}

std::string escaped_path(std::string_view path) {
  std::string forward(path);
  std::ranges::replace(forward, '\\', '/');
  std::string text;
  append_escaped(text, forward.substr(0, forward.find('#')), "@/?");
  return text;
}

bool has_host(std::string_view scheme) {
  return scheme != "cid" && scheme != "data" && scheme != "javascript" && scheme != "tel" &&
         scheme != "about";
}

}  // namespace

WebAddress::WebAddress(std::string_view address) {
  const Outline outline(address);
  scheme = lower_case(outline.scheme);
  // With no scheme, "www.example.org/a" is meant to have a host, and "/a" and "a/b" are not.
  const bool is_path =
      scheme.empty() && outline.slashes < 2 &&
      (outline.slashes == 1 || outline.authority.starts_with('.') || !outline.authority.contains('.'));
  path = is_path ? address : outline.rest;
  if (is_path || !has_host(scheme)) return;
  // Most authorities are only a name, which takes no parsing.
  if (std::ranges::all_of(outline.authority,
                          [](char c) { return is_alphanumeric(c) || c == '.' || c == '-'; })) {
    host = canonical_host(outline.authority);
    return;
  }
  const std::string authority = escaped_authority(outline.authority);
  const Uri uri(authority);
  const UriUriA* parts = uri.parts();
  if (parts == nullptr) return;
  const std::string_view name = text_of(parts->hostText);
  host = parts->hostData.ip6 != nullptr ? lower_case(name) : canonical_host(percent_decoded(name));
  has_user = parts->userInfo.first != nullptr && scheme != "mailto";
  has_port = !text_of(parts->portText).empty();
}

std::string bounded_address(std::string_view address) {
  const auto is_blank = [](char c) { return static_cast<uint8_t>(c) <= ' '; };
  while (!address.empty() && is_blank(address.front())) address.remove_prefix(1);
  while (!address.empty() && is_blank(address.back())) address.remove_suffix(1);
  std::string text(address);
  if (text.contains('\n') || text.contains('\t') || text.contains('\r'))
    std::erase_if(text, [](char c) { return c == '\n' || c == '\t' || c == '\r'; });
  if (text.size() <= kMaxAddress) return text;
  const Outline outline(text);
  std::string_view authority = outline.authority;
  if (const size_t sign = authority.rfind('@'); sign != std::string_view::npos)
    authority.remove_prefix(sign - std::min(sign, kMaxUser));
  std::string shorter(outline.scheme.substr(0, kMaxUser));
  shorter.append(outline.scheme.empty() ? "" : ":").append(std::min<size_t>(outline.slashes, 2), '/');
  // Half a host's name could pass for another host.
  if (shorter.size() + authority.size() <= kMaxAddress)
    shorter.append(authority).append(outline.rest.substr(0, kMaxAddress - shorter.size()));
  return shorter;
}

std::string resolved_address(const std::string& address, std::string_view base) {
  const Outline outline(address);
  if (!outline.scheme.empty() || outline.slashes >= 2) return address;
  const Outline page(base);
  const std::string absolute = std::string(page.scheme.empty() ? "https" : page.scheme) + ":" +
                               escaped_authority(page.authority) + escaped_path(page.rest);
  // The dot keeps a colon in the first segment from passing for a scheme.
  const std::string relative = (outline.slashes == 0 ? "./" : "") + escaped_path(address);
  const Uri joined{Uri(relative), Uri(absolute)};
  int size = 0;
  if (joined.parts() == nullptr || uriToStringCharsRequiredA(joined.parts(), &size) != URI_SUCCESS)
    return address;
  std::string text(static_cast<size_t>(size), '\0');
  uriToStringA(text.data(), joined.parts(), size + 1, nullptr);
  return bounded_address(text);
}

std::vector<std::string> written_addresses(std::string_view text, size_t most) {
  const auto ends_address = [](char c) {
    return is_space(c) || c == '<' || c == '>' || c == '"' || c == ')' || c == ']';
  };
  std::vector<std::string> addresses;
  for (const std::string_view sign : {"://", "www."}) {
    for (size_t at = find_text(text, sign); at != std::string_view::npos && addresses.size() < most;) {
      size_t start = at;
      while (start > 0 && at - start < 5 && is_letter(text[start - 1])) --start;
      std::string_view address(text.begin() + start,
                               std::find_if(text.begin() + at, text.end(), ends_address));
      const size_t end = start + address.size();
      address = address.substr(0, address.find_last_not_of(".,;:!?'*") + 1);
      if (at == 0 || text[at - 1] != '/') addresses.push_back(bounded_address(address));
      at = find_text(text, sign, end);
    }
  }
  return addresses;
}

}  // namespace nbmilter
