#include "core/text/armour.h"

#include <string_view>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

constexpr std::string_view kBegin = "-----BEGIN PGP ";
constexpr std::string_view kEnd = "-----END PGP ";

// Past the marks of a quoting reply.
std::string_view unquoted(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of("> ")));
  return line.starts_with("- -") ? line.substr(2) : line;
}

bool is_marker(std::string_view line, std::string_view start) {
  return line.starts_with(start) && line.ends_with("-----") && line.size() < 48;
}

bool is_armour_header(std::string_view line) {
  const std::string_view key = line.substr(0, line.find(": "));
  return key == "Version" || key == "Hash" || key == "Charset" || key == "Comment" || key == "MessageID";
}

bool is_radix64(std::string_view line) {
  return std::ranges::all_of(line,
                             [](char c) { return is_alphanumeric(c) || c == '+' || c == '/' || c == '='; });
}

}  // namespace

void remove_pgp_armour(std::string& text) {
  if (find_text(text, kBegin) == std::string::npos) return;
  enum class Place : uint8_t { outside, cleartext_header, armour };
  Place place = Place::outside;
  std::string kept;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_until(rest, '\n');
    const std::string_view content = unquoted(line);
    if (is_marker(content, kBegin)) {
      place = content.contains("SIGNED MESSAGE") ? Place::cleartext_header : Place::armour;
    } else if (is_marker(content, kEnd)) {
      place = Place::outside;
    } else if (place == Place::outside ||
               (!is_armour_header(content) && (place != Place::armour || !is_radix64(content)))) {
      if (place == Place::cleartext_header) place = Place::outside;
      kept.append(kept.empty() ? "" : "\n").append(line);
    }
  }
  text = std::move(kept);
}

}  // namespace nbmilter
