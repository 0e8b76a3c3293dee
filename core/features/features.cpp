#include "core/features/features.h"

#include "core/features/channels.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxWords = 3000;
constexpr size_t kPairedWords = 700;
constexpr size_t kGramBytes = 1500;
constexpr size_t kSubjectBytes = 400;

}  // namespace

Features extract_features(const Message& message, std::vector<std::string>* names) {
  const std::string text = sample_text(message);
  Collector collector(names);
  const auto text_words = collector.split(text);
  const auto subject_words = collector.split(utf8_prefix(message.subject, kSubjectBytes));
  collector.begin(Channel::words);
  collector.add_words("", text_words, kMaxWords);
  collector.begin(Channel::word_pairs);
  collector.add_pairs(text_words, kPairedWords);
  collector.begin(Channel::text_grams);
  collector.add_grams(text_words.folded.text().substr(0, kGramBytes));
  collector.begin(Channel::subject);
  collector.add_words("", subject_words, kMaxWords);
  collector.add_pairs(subject_words, kPairedWords);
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
