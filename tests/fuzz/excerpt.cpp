#include "core/features/features.h"
#include "core/mail/condensed.h"
#include "core/mail/excerpter.h"
#include "tests/fuzz/target.h"

void nbmilter::fuzz(std::string_view input) {
  const SiteMarks marks;
  const Record record = make_record(input);
  Excerpter excerpter(marks);
  feed_in_pieces(input, [&](std::string_view piece) { excerpter.feed(piece); });
  require(excerpter.finish() == record, "any chunking gives the same excerpt");
  require(make_record(record.excerpt.bytes).excerpt == record.excerpt, "the excerpt of an excerpt is itself");
  record.excerpt.date();
  record.id();

  const Message message = read_message(record);
  require(is_utf8(message.subject) && is_utf8(message.text()), "what is read is UTF-8");
  std::vector<std::string> names;
  require(extract_features(message, &names).all.size() == names.size(), "each feature has a name");

  // No input here is large enough to be condensed by itself.
  const Excerpt condensed{condensed_header("") + "\n" + condensed_body(message)};
  require(make_record(condensed.bytes).excerpt == condensed, "a condensed message is an excerpt");
}
