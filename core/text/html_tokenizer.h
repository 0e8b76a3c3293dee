#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/text/html_entities.h"

namespace nbmilter {

// How the content of an element is to be tokenized.
enum class HtmlContent : uint8_t {
  markup,
  unshown,   // skipped up to the end tag, as in <script>
  literal,   // text up to the end tag, as in <textarea>
  the_rest,  // text to the end, as after <plaintext>
};

// Names are in lower case, and references are resolved.
class HtmlHandler {
 public:
  virtual ~HtmlHandler() = default;

  virtual void text(std::string_view text) = 0;
  virtual void unshown_text(std::string_view text) = 0;
  // Also what browsers take for one, such as <![endif]>.
  virtual void comment(std::string_view text) = 0;
  virtual void begin_tag(std::string_view name) = 0;
  virtual void attribute(std::string_view name, std::string_view value) = 0;
  virtual HtmlContent end_of_tag(bool closes_itself) = 0;
  virtual void closing_tag(std::string_view name) = 0;
};

// Splits a stream of UTF-8 into tags and text by the rules of the HTML standard, in linear time. It holds no
// more than one name and one value, both cut to a limit, so comments and tags of any size cost no memory.
class HtmlTokenizer {
 public:
  // A longer value or comment loses its middle, so that padding hides neither its start nor its end.
  static constexpr size_t kMaxValue = 64 * 1024;

  explicit HtmlTokenizer(HtmlHandler& handler) : handler_(handler) {}

  void feed(std::string_view html);
  // After this it is ready for another document.
  void finish();
  bool is_in_text() const { return state_ == State::text; }

 private:
  enum class State : uint8_t {
    text,
    tag_open,
    closing_tag_open,
    tag_name,
    before_attribute,
    attribute_name,
    after_attribute_name,
    before_value,
    value,
    declaration,
    comment,
    bogus_comment,
    raw_text,
  };

  // Each takes what belongs to its state from `html`, which is not empty.
  void read_text(std::string_view& html);
  void read_tag_open(std::string_view& html);
  void read_closing_tag_open(std::string_view& html);
  void read_tag_name(std::string_view& html);
  void read_before_attribute(std::string_view& html);
  void read_attribute_name(std::string_view& html);
  void read_after_attribute_name(std::string_view& html);
  void read_before_value(std::string_view& html);
  void read_value(std::string_view& html);
  void read_declaration(std::string_view& html);
  void read_comment(std::string_view& html);
  void read_bogus_comment(std::string_view& html);
  void read_raw_text(std::string_view& html);

  void start_tag_name(bool is_closing);
  void gather(std::string_view text);
  std::string_view gathered();
  void emit_comment();
  void emit_text(std::string_view text);
  void emit_raw_text(std::string_view text);
  void emit_attribute(std::string_view value);
  void emit_tag();

  HtmlHandler& handler_;
  State state_ = State::text;
  EntityDecoder text_entities_{false};
  EntityDecoder value_entities_{true};
  std::string tag_;
  bool is_closing_ = false;
  bool closes_itself_ = false;
  std::string name_;
  std::string value_;  // or comment
  char quote_ = 0;
  HtmlContent content_ = HtmlContent::markup;
  std::string partial_end_tag_;  // what raw text has shown of its end tag so far
  int dashes_ = 0;               // in a row, in a comment or its opening
  bool comment_may_end_ = false;
};

}  // namespace nbmilter
