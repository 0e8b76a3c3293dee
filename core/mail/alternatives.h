#pragma once

#include <span>

#include "core/mail/message.h"

namespace nbmilter {

// Sets each part's is_outranked. Of the halves of a multipart/alternative, a client shows the last with HTML,
// or else the last with plain text. Of the texts in a multipart/related it shows the first such.
void mark_outranked(std::span<Part> parts);

}  // namespace nbmilter
