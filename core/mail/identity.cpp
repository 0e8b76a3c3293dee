#include "core/mail/identity.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "core/mail/condensed.h"
#include "core/mail/header_text.h"
#include "core/mail/mime_walker.h"
#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// Gathers the type of each part, and the content of those that are the message's own text. Which attachments
// an excerpt keeps may change, so their content plays no part.
class BodyOutline : public MimeHandler {
 public:
  explicit BodyOutline(std::string& outline) : outline_(outline) {}

 private:
  void field(const Entity& /*entity*/, std::string_view /*name*/, std::string_view /*value*/) override {}

  void begin_body(const Entity& entity) override {
    outline_.append("\n").append(entity.type).append("\n");
    const bool is_text =
        entity.type == "text/plain" || entity.type == "text/html" || entity.kind == Entity::Kind::multipart;
    is_own_text_ = is_text && !entity.in_message && !entity.is_marked_attached() && entity.filename().empty();
  }

  // Mailboxes quote "From " with a '>', and not all take it off again.
  void body(const Entity& /*entity*/, std::string_view bytes) override {
    if (!is_own_text_) return;
    const size_t start = outline_.size();
    outline_ += bytes;
    outline_.erase(std::remove(outline_.begin() + static_cast<ptrdiff_t>(start), outline_.end(), '>'),
                   outline_.end());
  }

  void end_body(const Entity& /*entity*/, bool /*has_children*/) override {}

  std::string& outline_;
  bool is_own_text_ = false;
};

// Filters put their tags at the other end.
std::string last_word(std::string_view subject) {
  const std::string text = decode_header_text(subject);
  return text.substr(text.rfind(' ') + 1);
}

}  // namespace

std::string identify(const Excerpt& excerpt) {
  const std::vector<Field> fields = excerpt.fields();
  std::string outline;
  for (const std::string_view name :
       {"message-id", "date", "from", "to", "cc", "sender", "reply-to", "list-id"}) {
    outline.append(first_value(fields, name)) += '\n';
  }
  // The same text sent twice is two messages.
  for (const auto& [name, value] : fields) {
    if (equal_ignoring_case(name, "received")) outline.append(value) += '\n';
  }
  outline += last_word(first_value(fields, "subject"));
  // What a condensed body holds depends on how the release reads HTML.
  if (!is_condensed(excerpt)) {
    BodyOutline body(outline);
    MimeWalker walker(body);
    walker.feed(excerpt.bytes);
    walker.finish();
  }
  return digest_of(outline);
}

std::string digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace nbmilter
