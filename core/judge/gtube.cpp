#include "core/judge/gtube.h"

#include "core/text/ascii.h"

namespace nbmilter {

bool has_gtube(const Message& message) {
  return std::ranges::any_of(
      message.parts, [](const Part& part) { return find_text(part.text, kGtube) != std::string_view::npos; });
}

}  // namespace nbmilter
