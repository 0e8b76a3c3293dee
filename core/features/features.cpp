#include "core/features/features.h"

#include "core/features/channels.h"
#include "core/features/tune.h"
#include "core/text/escape.h"

namespace nbmilter {

Features extract_features(const Message& message, std::vector<std::string>* names) {
  const std::string text = sample_text(message);
  const std::string_view subject = utf8_prefix(message.subject, 400);
  Collector collector(names);
  collector.begin(Channel::words);
  collector.add_words("", text, TUNE(WORDS, 1500));
  collector.begin(Channel::word_pairs);
  collector.add_words("", utf8_prefix(text, TUNE(PAIRS, 600) * 7), 0, TUNE(PAIRS, 600));
  collector.begin(Channel::text_grams);
  collector.add_grams(std::string_view(text).substr(0, TUNE(TGRAMS, 1500)));
  collector.begin(Channel::subject);
  collector.add_words("", subject, 100, 100);
  collector.begin(Channel::links);
  add_links(collector, message, text);
  collector.begin(Channel::markup);
  add_markup(collector, message);
  collector.begin(Channel::header_words);
  add_header_words(collector, message);
  collector.begin(Channel::header_grams);
  add_header_grams(collector, message);
  collector.begin(Channel::form);
  add_form(collector, message, text);
  return collector.finish();
}

}  // namespace nbmilter
