#include "core/mail/excerpt.h"

#include "core/features/features.h"
#include "core/mail/condensed.h"
#include "tests/fuzz/target.h"

void nbmilter::fuzz(std::string_view input) {
  const SiteMarks marks;
  const Excerpt excerpt = make_excerpt(input);
  Excerpter excerpter(marks);
  feed_in_pieces(input, [&](std::string_view piece) { excerpter.feed(piece); });
  require(excerpter.finish() == excerpt, "any chunking gives the same excerpt");
  require(make_excerpt(excerpt.bytes) == excerpt, "the excerpt of an excerpt is itself");
  excerpt.date();

  const Message message = read_message(excerpt);
  require(is_utf8(message.subject) && is_utf8(message.text()), "what is read is UTF-8");
  std::vector<std::string> names;
  require(extract_features(message, &names).all.size() == names.size(), "each feature has a name");

  // No input here is large enough to be condensed by itself.
  const Excerpt condensed{condensed_header("") + "\n" + condensed_body(message)};
  require(make_excerpt(condensed.bytes) == condensed, "a condensed message is an excerpt");
}
