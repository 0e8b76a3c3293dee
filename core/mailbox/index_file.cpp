#include "core/mailbox/index_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/failure.h"
#include "core/mailbox/file_start.h"
#include "core/mailbox/unread_forms.h"
#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::string_view unquoted(std::string_view path) {
  const bool is_quoted = path.size() >= 2 && path.front() == '"' && path.back() == '"';
  return is_quoted ? path.substr(1, path.size() - 2) : path;
}

}  // namespace

std::vector<IndexEntry> parse_index(std::string_view text, const std::string& name) {
  if (is_utf16(text)) throw Failure(EX_DATAERR, fmt::format("{} is UTF-16; save it as UTF-8", name));
  text = without_byte_order_mark(text);
  std::vector<IndexEntry> entries;
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    const std::string_view label = line.substr(0, line.find_first_of(" \t"));
    const std::string_view path = unquoted(trim(line.substr(label.size())));
    const bool is_spam = equal_ignoring_case(label, name_of(Label::spam));
    if (path.empty() || !(is_spam || equal_ignoring_case(label, name_of(Label::ham)))) {
      throw Failure(EX_DATAERR, fmt::format(R"({}:{}: expected "spam PATH" or "ham PATH", found "{}")", name,
                                            number, utf8_prefix(line, 60)));
    }
    entries.push_back({is_spam ? Label::spam : Label::ham, path});
  }
  return entries;
}

}  // namespace nbmilter
