#include "core/text/charset.h"
#include "core/text/html_reader.h"
#include "tests/fuzz/target.h"

namespace nbmilter {
namespace {

std::string read_html(std::string_view html, bool in_pieces) {
  VisibleText text(300);
  HtmlReader reader(text);
  CharsetDecoder decoder;
  decoder.restart("utf-8");
  if (in_pieces) {
    feed_in_pieces(html, [&](std::string_view piece) { reader.feed(decoder.decode(piece, false)); });
  }
  reader.feed(decoder.decode(in_pieces ? "" : html, true));
  const HtmlFindings findings = reader.finish();
  std::string all = text.take();
  require(is_utf8(all) && all.size() <= 300 && all.find("  ") == std::string::npos, "visible text is clean");
  require(is_utf8(findings.occasional_text), "occasional text is UTF-8");
  for (const Link& link : findings.links) all += link.address + link.label;
  return all + findings.occasional_text + findings.markup + std::to_string(findings.hidden_bytes);
}

}  // namespace

void fuzz(std::string_view input) {
  require(read_html(input, false) == read_html(input, true), "any chunking reads the same");
}

}  // namespace nbmilter
