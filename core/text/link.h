#pragma once

#include <string>

namespace nbmilter {

struct Link {
  std::string address;
  std::string label;           // the start of the text that the reader clicks
  bool is_image = false;       // an image's source, not an anchor
  bool is_occasional = false;  // only some readers see it
};

}  // namespace nbmilter
