// What a value looks like, whatever it says.
#pragma once

#include <string>
#include <string_view>

namespace nbmilter {

// "Mon, 4 Jan" gives "Aa, 9 Aa", or with runs kept "Aaa, 9 Aaa". At most `most` bytes.
std::string shape_of(std::string_view value, bool keep_runs, size_t most = 40);

// "<4f3a.77@host>" gives "<4.2@4>".
std::string run_lengths(std::string_view value);

}  // namespace nbmilter
