// The values of Content-Type and its kin: a token, then parameters. Damage is read as mail clients read it.
#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// "Text/HTML (note); charset=x" gives "text/html".
std::string leading_token(std::string_view value);

// A parameter that is a token, such as the boundary, with RFC 2231 pieces joined. Empty if it is missing.
std::string token_parameter(std::string_view value, std::string_view name);

// A parameter that is text, such as a file name, as UTF-8, whether RFC 2231 or RFC 2047 encodes it.
std::string text_parameter(std::string_view value, std::string_view name);

}  // namespace nbmilter
