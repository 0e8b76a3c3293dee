#include "daemon/milter/gtube.h"

#include "core/mail/message.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// A test message is short. Longer mail is not decoded a second time for its sake.
constexpr size_t kMaxDecodedBodyBytes = 4096;

bool holds(std::string_view text, std::string_view wanted) {
  return find_text(text, wanted) != std::string_view::npos;
}

}  // namespace

bool has_gtube(const Excerpt& excerpt) {
  const std::string_view body = excerpt.body();
  if (holds(body, kGtube)) return true;
  return body.size() <= kMaxDecodedBodyBytes && (holds(excerpt.bytes, "base64") || holds(body, "=\n")) &&
         holds(read_message(excerpt).text(), kGtube);
}

}  // namespace nbmilter
