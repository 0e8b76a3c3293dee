#pragma once

#include <cstdint>
#include <string_view>

#include "core/text/css_declarations.h"
#include "core/text/html_tokenizer.h"

namespace nbmilter {

// What the HTML standard says of elements with one name.
struct Tag {
  // The names that have rules of their own. Other names share the numbers that follow.
  // clang-format off
  enum Id : uint8_t {
    none, html, body, p, heading, li, ul, ol, dl, dt, dd, table, section, tr, td, caption, a, font, br, img, input,
    button, option, select, marquee, area, form, base, meta, frame, iframe, embed, object, style, svg, xml,
    shape, html_template, first_other
  };
  // clang-format on
  enum class Kind : uint8_t {
    ordinary,
    formatting,  // outlives the block that it was opened in, as <b> does
    empty,       // has no content and no end tag
    occasional,  // only some clients show its content, or only on a click
  };

  static Tag named(std::string_view name);

  bool is_table_frame() const { return id == table || id == section || id == tr; }
  bool belongs_in_table() const { return id == section || id == tr || id == td || id == caption; }

  Id id = none;  // h1 to h6 have one, as do td and th, and tbody and its kin
  Display display = Display::in_line;
  Kind kind = Kind::ordinary;
  HtmlContent content = HtmlContent::markup;
};

}  // namespace nbmilter
