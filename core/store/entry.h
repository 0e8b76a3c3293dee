#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/mail/label.h"
#include "core/store/store.h"

namespace nbmilter {

// A user's name as the store keeps it: printable, and in lower case.
std::string user_name(std::string_view name);

// What has been decided about a label. The numbers are stored.
enum class Review : uint8_t {
  none = 0,
  accepted = 1,  // by the postmaster, so it is never set aside
  doubted = 2,   // set aside by the last training, since others' mail contradicts it
  refused = 3,   // set aside by the guard, until the postmaster accepts it
};

// One user's word on one message.
struct Entry {
  std::string id;
  int64_t sent_at = 0;  // the Date field in seconds, or 0
  Label label = Label::ham;
  std::string user;          // empty for the postmaster
  bool reported = false;     // by `learn`, as against found in a folder
  Timestamp learned_at = 0;  // when this user first gave it this label
  Timestamp seen_at = 0;     // and when last
  Review review = Review::none;
  bool vouched_for = false;  // from one_label_each: the postmaster gives or has accepted this label

  // The user less any domain: Dovecot may know as "ann" whom the folders know as "ann@example.org".
  std::string_view person() const { return std::string_view(user).substr(0, user.find('@', 1)); }
  // In seconds. Mail that is dated after it was learned counts as undated.
  int64_t believable_date() const { return sent_at <= (learned_at + kDay) / kSecond ? sent_at : 0; }
  bool is_set_aside() const { return review == Review::doubted || review == Review::refused; }
};

// The label that counts for each message, in the order of a Corpus.
std::vector<Entry> one_label_each(std::vector<Entry> labels);

}  // namespace nbmilter
