#pragma once

#include <string>

namespace nbmilter {

// Removes OpenPGP armour from visible text. A line that reads as prose stays even between the markers, so
// false markers hide nothing.
void remove_pgp_armour(std::string& text);

}  // namespace nbmilter
