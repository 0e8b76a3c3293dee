// Keeps text from mail, and file names, as text wherever it is shown.
#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// One line of valid UTF-8 for a terminal or log. Each byte of a control character, an invisible
// formatting character or a broken sequence becomes \xNN.
std::string printable(std::string_view text);

// A JSON string with its quotes. Broken UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);

// One word of a shell command, quoted if it has to be.
std::string shell_word(std::string_view text);

// For HTML content and quoted attributes.
std::string html_escaped(std::string_view text);

// The longest start of UTF-8 `text` that fits `size` bytes without cutting a character.
std::string_view utf8_prefix(std::string_view text, size_t size);

}  // namespace nbmilter
