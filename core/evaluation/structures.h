#pragma once

#include <string>

#include "core/mail/message.h"

namespace nbmilter {

// The tree of a message's MIME types, such as "multipart(text/plain, text/html)".
std::string mime_structure(const Message& message);

}  // namespace nbmilter
