// Outlook's conditional comments. Each function takes a comment's text.
#pragma once

#include <string_view>

namespace nbmilter {

// What only Outlook reads in "<!--[if mso]>html<![endif]-->"; empty for any other comment.
std::string_view html_for_outlook(std::string_view comment);

// Whether Outlook skips what follows, as after "<![if !mso]>" or "<!--[if !mso]><!-->".
bool shuts_out_outlook(std::string_view comment);

}  // namespace nbmilter
