#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/mail/entity.h"
#include "core/mail/limits.h"

namespace nbmilter {

// For each entity: its fields, begin_body, its body in pieces, end_body. Children come after their
// container's end_body.
class MimeHandler {
 public:
  virtual ~MimeHandler() = default;

  // `value` is unfolded and trimmed. `entity` is not settled yet.
  virtual void field(const Entity& entity, std::string_view name, std::string_view value) = 0;
  virtual void begin_body(const Entity& entity) = 0;
  // Whole, a body is empty or ends in a line feed.
  virtual void body(const Entity& entity, std::string_view bytes) = 0;
  // `has_children` is false for a multipart whose boundary never came.
  virtual void end_body(const Entity& entity, bool has_children) = 0;
  virtual void delimiter(std::string_view /*boundary*/, bool /*is_closing*/) {}
  virtual void epilogue(std::string_view /*bytes*/) {}
};

// Walks the MIME structure of a stream with LF line ends, without recursion, in linear time and bounded
// memory. The events do not depend on how the stream is cut into pieces. A line that is no field ends a
// header, as in Postfix. A container deeper than kMaxDepth is text.
class MimeWalker {
 public:
  // `depth` is that of the message; more than 0 if it is attached to another.
  explicit MimeWalker(MimeHandler& handler, size_t depth = 0);

  void feed(std::string_view bytes);
  void finish();

  // Whether this line would end the part being walked.
  bool is_delimiter(std::string_view line) const { return find_delimiter(line).level != kNoLevel; }
  Limits limits() const { return limits_; }

 private:
  enum class State : uint8_t { header, body, epilogue };
  static constexpr size_t kNoLevel = SIZE_MAX;

  struct Multipart {
    std::string boundary;
    size_t depth;
    bool in_message;
    bool is_digest;
    size_t shadowed_level;  // of an outer multipart with the same boundary
  };
  struct Delimiter {
    size_t level = kNoLevel;
    bool is_closing = false;
  };
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  size_t pass_body(std::string_view bytes);
  size_t gather_line(std::string_view bytes);
  void take_line(std::string_view line);
  bool take_header_line(std::string_view line);
  void append_to_field(std::string_view text);
  void flush_field();
  void begin_entity(size_t depth, bool in_message, bool in_digest);
  void end_header();
  void emit(std::string_view bytes);
  Delimiter find_delimiter(std::string_view line) const;
  void take_delimiter(Delimiter delimiter);
  void close_multiparts_above(size_t count);

  MimeHandler& handler_;
  Limits limits_;
  State state_ = State::header;
  Entity entity_;
  bool in_digest_ = false;
  bool at_first_line_ = true;
  std::string name_;
  std::string value_;

  std::string line_;  // the start of a line that the last piece cut
  bool mid_line_ = false;
  bool dropping_line_ = false;

  std::vector<Multipart> open_;
  std::unordered_map<std::string, size_t, TextHash, std::equal_to<>> level_of_;
};

}  // namespace nbmilter
