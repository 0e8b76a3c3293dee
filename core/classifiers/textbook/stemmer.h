#pragma once

#include <string>
#include <vector>

namespace nbmilter {

// By Porter's algorithm. Without libstemmer it throws Failure, even for no words.
void stem_each(std::vector<std::string>& words);

}  // namespace nbmilter
