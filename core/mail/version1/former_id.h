// The ids of store version 1. Of a forgotten message such a store kept nothing else, so this is the only way
// to know it again.
#pragma once

#include <bitset>
#include <string>
#include <string_view>

#include "core/mail/excerpt.h"
#include "core/mail/line_ends.h"
#include "core/mail/mime_walker.h"
#include "core/mail/site_marks.h"

namespace nbmilter::version1 {

// Of an excerpt that 0.1.0 made. It is the id that 0.1.0 gave it, unless the body was condensed: that cannot
// be done again in the same way, so then only the header counts.
std::string former_id(const Excerpt& excerpt);

// Such an excerpt less the fields that gave its attachments' sizes.
std::string without_sizes(std::string_view excerpt);

// The same id of a message that arrives in pieces, by making 0.1.0's excerpt of it. `marks` must outlive it.
class FormerIdMaker : private MimeHandler {
 public:
  explicit FormerIdMaker(const SiteMarks& marks) : marks_(marks) {}
  FormerIdMaker(const FormerIdMaker&) = delete;

  void feed(std::string_view bytes) { walker_.feed(line_ends_.convert(bytes)); }
  // Call it once.
  std::string finish();

 private:
  void field(const Entity& entity, std::string_view name, std::string_view value) override;
  void begin_body(const Entity& entity) override;
  void body(const Entity& entity, std::string_view bytes) override;
  void end_body(const Entity& entity, bool has_children) override;
  void delimiter(std::string_view boundary, bool is_closing) override;
  void epilogue(std::string_view bytes) override { add_to_body(bytes); }

  bool has_room_for(std::string_view lower_name, std::string_view value);
  void add_field(const Entity& entity, std::string_view name, std::string_view value);
  void add_to_body(std::string_view bytes);

  const SiteMarks& marks_;
  LineEnds line_ends_;
  MimeWalker walker_{*this};
  Limits limits_;
  std::string header_;
  std::string body_;
  bool is_past_own_received_ = false;
  size_t header_size_ = 0;
  std::bitset<9> essentials_seen_;
  uint64_t payload_size_ = 0;
  uint64_t trailing_line_feeds_ = 0;
};

}  // namespace nbmilter::version1
