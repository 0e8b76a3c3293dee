#include "core/classifiers/fused/marks.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "core/classifiers/class_sample.h"
#include "core/classifiers/fused/counts.h"
#include "core/features/shapes.h"
#include "core/text/ascii.h"
#include "core/text/words.h"

namespace nbmilter::fused {
namespace {

constexpr size_t kSampledForMarks = 200;  // of each class
constexpr size_t kSampledParts = 8;
// A mark is on this share of one class. The other has it only where the old filter was wrong.
constexpr double kLeastMarked = 0.4;
// Much real mail shares its relays, so one that is a mark is on more.
constexpr double kLeastRelayed = 0.75;
constexpr double kMostStrays = 0.02;

uint64_t hash_of(std::string_view text, uint64_t seed = 0) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

// Which messages of the sample have each trait.
class Census {
 public:
  void add(uint64_t trait, Label label, size_t message) { sightings_.emplace_back(trait, label, message); }

  Hashes one_sided(const ClassSizes& sizes, double least = kLeastMarked) {
    std::ranges::sort(sightings_);
    sightings_.erase(std::unique(sightings_.begin(), sightings_.end()), sightings_.end());
    Hashes found;
    for (auto next = sightings_.begin(); next != sightings_.end();) {
      const uint64_t trait = std::get<0>(*next);
      Counts counts{};
      for (; next != sightings_.end() && std::get<0>(*next) == trait; ++next)
        ++counts[static_cast<size_t>(std::get<Label>(*next))];
      const double ham = counts[kHam] / sizes[kHam];
      const double spam = counts[kSpam] / sizes[kSpam];
      if (std::max(ham, spam) >= least && std::min(ham, spam) <= kMostStrays) found.insert(trait);
    }
    return found;
  }

 private:
  std::vector<std::tuple<uint64_t, Label, size_t>> sightings_;
};

// Senders and lists write these, so they are evidence however one-sided.
bool is_senders_field(std::string_view name) {
  static constexpr auto kStarts = std::to_array<std::string_view>(
      {"from",          "to",           "cc",       "subject",    "date",
       "message-id",    "received",     "reply-to", "sender",     "in-reply-to",
       "references",    "mime-version", "content-", "list-",      "precedence",
       "errors-to",     "user-agent",   "x-mailer", "x-mailman-", "x-beenthere",
       "dkim-signature"});
  return std::ranges::any_of(kStarts, [&](std::string_view start) {
    return start.ends_with('-') ? name.starts_with(start) : name == start;
  });
}

std::vector<uint64_t> hashed_words_of(const Field& field, uint64_t seed = 0) {
  constexpr size_t kValueBytes = 200;
  const Words words(lower_case(field.value.substr(0, kValueBytes)));
  std::vector<uint64_t> hashes(words.size());
  for (size_t index = 0; index < words.size(); ++index) hashes[index] = hash_of(words[index], seed);
  return hashes;
}

// None unless it is a Received field.
std::vector<uint64_t> relay_words_of(const Field& field) {
  if (!equal_ignoring_case(field.name, "received")) return {};
  return hashed_words_of({field.name, field.value.substr(0, field.value.rfind(';'))});
}

// The attributes with values, such as a banner's colour. A tag alone says only that the mail is HTML.
std::vector<uint64_t> styles_of(const Part& part) {
  std::vector<uint64_t> styles;
  for (std::string_view rest = part.markup; !rest.empty();) {
    if (const std::string_view line = take_until(rest, '\n'); line.contains('='))
      styles.push_back(hash_of(line));
  }
  return styles;
}

std::string without_styles(std::string_view markup, const Hashes& marked) {
  std::string kept;
  while (!markup.empty()) {
    const std::string_view line = take_until(markup, '\n');
    if (!marked.contains(hash_of(line))) kept.append(line) += '\n';
  }
  return kept;
}

// Calls `visit` with the hash of each field's name and that of each of its traits. An old filter may write
// the same field on both classes, with its verdict in the value.
template <class Visit>
void for_each_field_trait(const Message& message, Visit visit) {
  for (const Field& field : message.fields) {
    const std::string name = lower_case(field.name);
    if (is_senders_field(name)) continue;
    const uint64_t name_hash = hash_of(name);
    visit(name_hash, name_hash);
    visit(name_hash, hash_of(shape_of(field.value, false), ~name_hash));
    for (const uint64_t word : hashed_words_of(field, name_hash)) visit(name_hash, word);
  }
}

}  // namespace

Marks::Marks(const Corpus& corpus) {
  Census fields;
  Census relays;
  Census subjects;
  Census texts;
  Census styles;
  std::vector<std::pair<uint64_t, uint64_t>> names_and_traits;
  ClassSizes sizes{};
  for (const Label label : {Label::ham, Label::spam}) {
    for (const size_t index : sample_of_class(corpus, label, kSampledForMarks)) {
      ++sizes[std::to_underlying(label)];
      const Record record = corpus.record(index);
      const Message message = read_message(record);
      for_each_field_trait(message, [&](uint64_t name, uint64_t trait) {
        fields.add(trait, label, index);
        names_and_traits.emplace_back(name, trait);
      });
      for (const Field& field : message.fields) {
        for (const uint64_t word : relay_words_of(field)) relays.add(word, label, index);
      }
      for (const uint64_t run : runs_in(message.subject, kTag)) subjects.add(run, label, index);
      for (const Part& part : std::span(message.parts).first(std::min(message.parts.size(), kSampledParts))) {
        for (const uint64_t run : runs_in(part.text, kBanner)) texts.add(run, label, index);
        for (const uint64_t style : styles_of(part)) styles.add(style, label, index);
      }
    }
  }
  const Hashes traits = fields.one_sided(sizes);
  for (const auto& [name, trait] : names_and_traits) {
    if (traits.contains(trait)) field_names_.insert(name);
  }
  relay_words_ = relays.one_sided(sizes, kLeastRelayed);
  subject_runs_ = subjects.one_sided(sizes);
  text_runs_ = texts.one_sided(sizes);
  styles_ = styles.one_sided(sizes);
}

Message Marks::read_without(Record& record) const {
  // The header's features come from the Subject as it was sent, and the text's from the decoded one.
  std::string& bytes = record.excerpt.bytes;
  if (const std::string_view sent = subject_runs_.empty() ? "" : record.excerpt.field("subject");
      !sent.empty()) {
    bytes.replace(static_cast<size_t>(sent.data() - bytes.data()), sent.size(),
                  without_runs(sent, kTag, subject_runs_));
  }
  Message message = read_message(record);
  if (!subject_runs_.empty()) message.subject = without_runs(message.subject, kTag, subject_runs_);
  if (!field_names_.empty()) {
    std::erase_if(message.fields,
                  [&](const Field& field) { return field_names_.contains(hash_of(lower_case(field.name))); });
  }
  if (!relay_words_.empty()) {
    std::erase_if(message.fields, [&](const Field& field) {
      return std::ranges::any_of(relay_words_of(field),
                                 [&](uint64_t word) { return relay_words_.contains(word); });
    });
  }
  for (Part& part : message.parts) {
    if (!text_runs_.empty()) part.text = without_runs(part.text, kBanner, text_runs_);
    if (!styles_.empty()) part.markup = without_styles(part.markup, styles_);
  }
  return message;
}

}  // namespace nbmilter::fused
