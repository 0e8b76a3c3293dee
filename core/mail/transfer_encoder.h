#pragma once

#include <string>
#include <string_view>

#include "core/mail/transfer_decoder.h"

namespace nbmilter {

// `text` ends in a line feed, and so does the result.
std::string transfer_encoded(std::string_view text, TransferEncoding encoding);

// So many bytes of any text take no more than `room` once encoded.
size_t bytes_that_fit(size_t room, TransferEncoding encoding);

}  // namespace nbmilter
