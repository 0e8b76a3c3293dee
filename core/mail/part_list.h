#pragma once

#include <vector>

#include "core/mail/message.h"

namespace nbmilter {

// Gathers a message's parts in bounded memory. The plain body, the HTML body, attachments and outranked parts
// each have room of their own for text, links and markup, so none of them crowds out another.
class PartList {
 public:
  // Each part is read as if it were alone, since only a later one can tell that it is outranked.
  size_t room_for_next_text() const;
  bool is_full() const { return parts_.size() >= kMaxParts; }
  Part& last() { return parts_.back(); }

  void add(Part&& part);
  // Moves the parts into `message`, and adds the limits that they passed.
  void finish(Message& message);

 private:
  void add_to_rest(const Part& part);
  void share_room();

  std::vector<Part> parts_;
  Part rest_;  // what the parts past kMaxParts hold
  size_t bytes_added_ = 0;
  Limits limits_;
};

}  // namespace nbmilter
