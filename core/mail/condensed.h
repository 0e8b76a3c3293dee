// The excerpt of a message whose text parts are too large to keep as sent: a flat multipart of what was read.
#pragma once

#include <string>
#include <string_view>

#include "core/mail/message.h"

namespace nbmilter {

bool is_condensed(const Excerpt& excerpt);

// An excerpt's header lines, with the fields that describe the body replaced.
std::string condensed_header(std::string_view header);

// Always under kMaxBodyBytes. What a client shows comes first, and is the last to be cut.
std::string condensed_body(const Message& message);

// HTML that reads as the part did, less its markup and the labels of its links.
std::string condensed_html(const Part& part);

}  // namespace nbmilter
