// Which of a message's text is judged.
#pragma once

#include <span>
#include <string>

#include "core/features/wording.h"
#include "core/mail/message.h"

namespace nbmilter {

using Parts = std::span<const Part* const>;

// Whether a usual client shows it when the message is opened. Only such a part may speak for a message.
inline bool is_shown(const Part& part) {
  return !part.is_attached && !part.is_outranked;
}

// These two give one line.

// The start of the parts' text, with a fair share for each.
std::string sample_text(Parts parts);
// All that any reader may see in any part.
std::string all_text(const Message& message);

// A message with the sample of its shown text, which both its features and its worst passage start from.
struct SampledMessage {
  // The message must outlive it.
  explicit SampledMessage(const Message& whole, bool wants_readable = false);

  const Message& message;
  std::vector<const Part*> shown;
  std::string sample;
  Wording wording;
};

// The share of the shown parts' text that is hidden, past what a newsletter's preview line takes.
double hidden_share(const Message& message);

}  // namespace nbmilter
