#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/text/html_appearance.h"
#include "core/text/link.h"
#include "core/text/visible_text.h"

namespace nbmilter {

// Bytes still free for findings.
struct HtmlRoom {
  // False if there is no room for it.
  bool take(const Link& link);

  size_t links = 24 * 1024;
  size_t occasional_links = 8 * 1024;
  size_t occasional_text = 32 * 1024;
  size_t markup = 4 * 1024;
};

// What a document holds besides the text that all readers see. Hidden elements add no link and no markup.
struct HtmlFindings {
  std::vector<Link> links;
  std::string markup;  // a line for each tag and each attribute, as "td\nbgcolor=#ffffff\n"
  std::string occasional_text;
  size_t hidden_bytes = 0;
  bool passed_style_limit = false;
};

// Sorts one document's text and links by who sees them. `shown` must outlive it.
class FindingsWriter {
 public:
  explicit FindingsWriter(VisibleText& shown) : shown_(shown) {}

  void add_text(std::string_view text, Audience audience);
  // `gap` is ' ' or '\n'.
  void add_gap(char gap, Audience audience);

  // An anchor counts once it shows something.
  void begin_anchor(std::string_view address);
  void end_anchor();
  void add_image(std::string_view address, Audience audience);
  // A form's or a frame's.
  void add_target(std::string_view address, Audience audience);
  void set_base(std::string_view address);

  size_t markup_room() const { return room_.markup; }
  void add_markup(std::string_view lines);

  HtmlFindings finish();

 private:
  bool add_link(std::string_view address, bool is_image, Audience audience);
  void show_anchor(Audience audience);
  const VisibleText& text_of(const Link& link) const { return link.is_occasional ? occasional_ : shown_; }

  VisibleText& shown_;
  HtmlRoom room_;
  VisibleText occasional_{room_.occasional_text};
  char occasional_gap_ = 0;  // owed before the next occasional text
  HtmlFindings findings_;
  std::string base_;

  std::string anchor_address_;
  Audience anchor_audience_ = Audience::all;  // the widest so far; all if none is open
  std::optional<size_t> anchor_link_;         // an index into the findings' links
  size_t label_start_ = 0;
};

}  // namespace nbmilter
