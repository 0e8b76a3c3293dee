#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/text/html_elements.h"
#include "core/text/html_sheet.h"
#include "core/text/html_tokenizer.h"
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

// What a document holds besides its visible text. Hidden elements add no link and no markup.
struct HtmlFindings {
  std::vector<Link> links;
  std::string markup;  // a line for each tag and each attribute, as "td\nbgcolor=#ffffff\n"
  std::string occasional_text;
  size_t hidden_bytes = 0;
};

inline constexpr size_t kMetaCharsetSpan = 1024;

// The label that a <meta> declares in the first kMetaCharsetSpan bytes, in lower case; empty if none does.
std::string meta_charset(std::string_view html);

// Reads HTML as its reader sees it, from a stream of UTF-8. `text` must outlive it.
class HtmlReader : private HtmlHandler {
 public:
  explicit HtmlReader(VisibleText& text) : text_(text) {}
  HtmlReader(const HtmlReader&) = delete;

  void feed(std::string_view html) { tokenizer_.feed(html); }
  // After this it is ready for another document.
  HtmlFindings finish();

 private:
  void text(std::string_view text) override;
  void unshown_text(std::string_view text) override;
  void begin_tag(std::string_view name) override;
  void attribute(std::string_view name, std::string_view value) override;
  HtmlContent end_of_tag() override;
  void closing_tag(std::string_view name) override;

  void note_markup(std::string_view name, std::string_view value);
  // False if there is no room for it.
  bool note_link(const std::string& address, bool is_image);
  void note_waiting_link();
  void end_link();
  void break_for(Tag tag);
  void take_in_sheet();

  VisibleText& text_;
  HtmlRoom room_;
  HtmlTokenizer tokenizer_{*this};
  OpenElements elements_;
  HtmlFindings findings_;
  bool has_style_sheet_ = false;
  std::string sheet_;  // the one being read
  TagRules rules_;
  std::string waiting_address_;      // of an anchor that has shown nothing yet
  std::optional<size_t> open_link_;  // an index into the findings' links
  size_t label_start_ = 0;           // in the visible text

  // The start tag being read.
  enum class Role : uint8_t { other, anchor, target, image, font, body, sheet };
  Tag tag_;
  Role role_ = Role::other;
  ElementStyle style_;
  bool has_class_ = false;
  std::string css_;
  std::string address_;
  std::string markup_;
};

}  // namespace nbmilter
