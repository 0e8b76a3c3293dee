// Forms of mail that nbmilter recognises and does not read.
#pragma once

#include <string_view>

namespace nbmilter {

inline constexpr std::string_view kDboxAdvice =
    "it is Dovecot's mdbox or sdbox; use `nbmilter train --dovecot`";
inline constexpr std::string_view kPostcatAdvice =
    "it is postcat's output, but not a whole message in plain form; use `postcat -q ID` with no other option";

// Such as "it is a zip archive; unpack it first". Empty if the file is of none of these forms.
std::string_view advice_on_unread_form(std::string_view first_bytes);

bool is_utf16(std::string_view first_bytes);

}  // namespace nbmilter
