#include "daemon/milter/gtube.h"

#include <cstring>

#include "core/mail/message.h"

namespace nbmilter {
namespace {

// A test message is short. Longer mail is not decoded a second time for its sake.
constexpr size_t kMaxDecodedBodyBytes = 4096;

bool contains(std::string_view text, std::string_view wanted) {
  return !text.empty() && memmem(text.data(), text.size(), wanted.data(), wanted.size()) != nullptr;
}

}  // namespace

bool has_gtube(const Excerpt& excerpt) {
  const std::string_view body = excerpt.body();
  if (contains(body, kGtube)) return true;
  return body.size() <= kMaxDecodedBodyBytes &&
         (contains(excerpt.bytes, "base64") || contains(body, "=\n")) &&
         contains(read_message(excerpt).text(), kGtube);
}

}  // namespace nbmilter
