// A page is worked out for three views. Text that is legible in all is shown, and text that is legible in
// none is hidden.
#pragma once

#include <cstdint>
#include <string_view>

namespace nbmilter {

// A set of the three below.
using Views = uint8_t;
inline constexpr Views kDesktop = 1;
// A narrow screen, and a client that knows only the simplest selectors.
inline constexpr Views kPhone = 2;
// A desktop on which all else applies that may for some reader: dark mode, Outlook's rules, and whatever is
// not understood here.
inline constexpr Views kUnusual = 4;
inline constexpr Views kAllViews = kDesktop | kPhone | kUnusual;

// Where a list of media queries holds. `queries` is plain CSS.
Views views_of_media(std::string_view queries);

}  // namespace nbmilter
