#include "core/features/features.h"

#include "core/features/channels.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxWords = 3000;
constexpr size_t kPairedWords = 500;
constexpr size_t kTextGramBytes = 800;
constexpr size_t kSubjectBytes = 400;

void add_text_channels(Collector& collector, const Wording& text, std::string_view subject) {
  collector.begin(Channel::words);
  collector.add_words("", text, kMaxWords);
  collector.begin(Channel::word_pairs);
  collector.add_pairs(text, kPairedWords);
  collector.begin(Channel::text_grams);
  collector.add_grams(text.folded.text().substr(0, kTextGramBytes));
  collector.begin(Channel::subject);
  const auto subject_words = collector.split(utf8_prefix(subject, kSubjectBytes));
  collector.add_words("", subject_words, kMaxWords);
  collector.add_pairs(subject_words, kPairedWords);
}

}  // namespace

Features extract_features(const Message& message, std::vector<std::string>* names) {
  return extract_features(SampledMessage(message, names != nullptr), names);
}

Features extract_features(const SampledMessage& sampled, std::vector<std::string>* names) {
  const auto& [message, shown, text, wording] = sampled;
  std::vector<const Part*> unshown;
  for (const Part& part : message.parts) {
    if (!is_shown(part)) unshown.push_back(&part);
  }

  Collector collector(names);
  add_text_channels(collector, wording, message.subject);
  collector.begin(Channel::links);
  add_links(collector, message, shown, text);
  collector.begin(Channel::markup);
  add_markup(collector, shown);
  collector.begin(Channel::unshown_parts);
  add_occasional_links(collector, message);
  if (!unshown.empty()) {
    add_links(collector, message, unshown, sample_text(unshown));
    add_structure(collector, unshown);
  }
  add_header_channels(collector, message);
  add_structure(collector, shown);
  collector.add_count("bytes of text", text.size());
  if (hidden_share(message) > 0) collector.add("much hidden text", "");
  collector.begin(Channel::arrival);
  add_arrival(collector, message);
  return collector.finish();
}

Features passage_features(const Message& message, const Passage& passage, std::vector<std::string>* names) {
  const Wording wording(Words(passage.folded),
                        names != nullptr ? std::optional<Words>(passage.readable) : std::nullopt);
  Collector collector(names);
  add_text_channels(collector, wording, message.subject);
  return collector.finish();
}

}  // namespace nbmilter
