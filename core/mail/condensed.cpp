#include "core/mail/condensed.h"

#include <fmt/format.h>

#include "core/text/ascii.h"
#include "core/text/escape.h"
#include "core/text/percent.h"

namespace nbmilter {
namespace {

// Visible text never has two spaces in a row.
constexpr std::string_view kBoundary = "condensed  part";

constexpr std::string_view kInnerBoundary = "condensed  half";
// Enough to show that hidden text was a large share.
constexpr size_t kMaxHiddenBytes = 16 * 1024;

// In the order of writing.
enum class Group : uint8_t { shown, attached, outranked, unread };

Group group_of(const Part& part) {
  if (part.text.empty() && part.occasional_text.empty() && part.links.empty() && part.hidden_bytes == 0)
    return Group::unread;
  return part.is_attached ? Group::attached : part.is_outranked ? Group::outranked : Group::shown;
}

std::string links_as_html(const Part& part, bool are_occasional) {
  std::string html;
  for (const Link& link : part.links) {
    if (link.is_occasional == are_occasional)
      html += fmt::format("<{}=\"{}\">", link.is_image ? "img src" : "area href", html_escaped(link.address));
  }
  return html;
}

// Empty if not even its header fits.
std::string written(const Part& part, std::string_view boundary, size_t room) {
  const bool is_unread = group_of(part) == Group::unread;
  if (is_unread && (part.type.starts_with("multipart/") || part.type.starts_with("message/"))) return {};
  // Plain text that is attached or has a name would not be kept.
  const bool is_plain = !part.is_attached && part.filename.empty() && part.type != "text/html" &&
                        part.links.empty() && part.occasional_text.empty() && part.hidden_bytes == 0;
  std::string text = fmt::format("--{}\nContent-Type: {}\n", boundary,
                                 is_unread  ? part.type
                                 : is_plain ? "text/plain; charset=utf-8"
                                            : "text/html; charset=utf-8");
  if (part.is_attached || !part.filename.empty()) {
    text += fmt::format("Content-Disposition: {}; filename*=utf-8''{}\n",
                        part.is_attached ? "attachment" : "inline", percent_encoded(part.filename));
  }
  text += '\n';
  if (text.size() >= room) return {};
  if (is_unread) return text;
  if (part.is_attached) room = std::min(room, kMaxLureBytes);
  return text.append(utf8_prefix(is_plain ? part.text : condensed_html(part), room - text.size() - 1)) + '\n';
}

}  // namespace

bool is_condensed(const Excerpt& excerpt) {
  return excerpt.field("content-type").contains(kBoundary);
}

std::string condensed_header(std::string_view header) {
  std::string kept;
  while (!header.empty()) {
    const std::string_view line = take_until(header, '\n');
    if (!starts_ignoring_case(line, "content-")) kept.append(line) += '\n';
  }
  return kept + fmt::format("Content-Type: multipart/mixed; boundary=\"{}\"\n", kBoundary);
}

std::string condensed_html(const Part& part) {
  std::string html = links_as_html(part, false);
  const std::string occasional = links_as_html(part, true) + html_escaped(part.occasional_text);
  if (!occasional.empty()) html += fmt::format("<!--[if mso]>{}<![endif]-->", occasional);
  if (part.hidden_bytes > 0)
    html += fmt::format("<p hidden>{}</p>", std::string(std::min(part.hidden_bytes, kMaxHiddenBytes), 'x'));
  return html + "<plaintext>" + part.text;
}

std::string condensed_body(const Message& message) {
  // An empty half at the end outranks the others.
  const std::string halves_start = fmt::format(
      "--{}\nContent-Type: multipart/alternative; boundary=\"{}\"\n\n", kBoundary, kInnerBoundary);
  const std::string halves_end = fmt::format("--{0}\nContent-Type: text/html\n\n--{0}--\n", kInnerBoundary);
  const std::string end = fmt::format("--{}--\n", kBoundary);
  size_t room = kMaxBodyBytes - halves_start.size() - halves_end.size() - end.size();
  size_t parts = 3;  // those two, and the whole
  std::string body;
  for (const Group group : {Group::shown, Group::attached, Group::outranked, Group::unread}) {
    if (group == Group::attached) room = std::min(room, kMaxAllLureBytes);
    std::string pieces;
    for (const Part& part : message.parts) {
      if (group_of(part) != group || (group != Group::shown && parts >= kMaxParts)) continue;
      const std::string piece = written(part, group == Group::outranked ? kInnerBoundary : kBoundary, room);
      pieces += piece;
      room -= piece.size();
      parts += piece.empty() ? 0 : 1;
    }
    if (group == Group::outranked && !pieces.empty()) pieces.insert(0, halves_start).append(halves_end);
    body += pieces;
  }
  return body + end;
}

}  // namespace nbmilter
