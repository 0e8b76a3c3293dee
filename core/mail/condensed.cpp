#include "core/mail/condensed.h"

#include <fmt/core.h>

#include "core/text/ascii.h"
#include "core/text/escape.h"
#include "core/text/percent.h"

namespace nbmilter {
namespace {

// Visible text never has two spaces in a row.
constexpr std::string_view kBoundary = "condensed  part";

std::string html_of(const Part& part) {
  std::string html = part.hidden_bytes > 0 ? "<p hidden>hidden</p>" : "";
  for (const Link& link : part.links) {
    std::string address = html_escaped(link.address);
    std::ranges::replace(address, '\n', ' ');
    html +=
        link.is_image ? fmt::format("<img src=\"{}\">", address) : fmt::format("<area href=\"{}\">", address);
  }
  return html + "<plaintext>" + part.text;
}

}  // namespace

bool is_condensed(const Excerpt& excerpt) {
  return contains(excerpt.field("content-type"), kBoundary);
}

std::string condensed_header(std::string_view header) {
  std::string kept;
  while (!header.empty()) {
    const std::string_view line = take_until(header, '\n');
    if (!starts_ignoring_case(line, "content-")) kept.append(line) += '\n';
  }
  return kept + fmt::format("Content-Type: multipart/mixed; boundary=\"{}\"\n", kBoundary);
}

std::string condensed_body(const Message& message) {
  std::string body;
  for (const Part& part : message.parts) {
    const bool is_html = part.type == "text/html";
    const bool is_text = is_html || !part.text.empty();
    if (!is_text && (part.type.starts_with("multipart/") || part.type.starts_with("message/"))) continue;
    const std::string_view text_type = is_html ? "text/html; charset=utf-8" : "text/plain; charset=utf-8";
    body += fmt::format("--{}\nContent-Type: {}\n", kBoundary, is_text ? text_type : part.type);
    if (part.is_attached || !part.filename.empty()) {
      body += fmt::format("Content-Disposition: {}; filename*=utf-8''{}\n",
                          part.is_attached ? "attachment" : "inline", percent_encoded(part.filename));
    }
    body += is_text ? fmt::format("\n{}\n", is_html ? html_of(part) : part.text) : "\n";
  }
  return body + fmt::format("--{}--\n", kBoundary);
}

}  // namespace nbmilter
