#include "core/evaluation/labelled_mail.h"

#include <xxhash.h>

#include <algorithm>
#include <tuple>

namespace nbmilter {
namespace {

// A body shorter than this, such as "see attached", says too little to mark two messages as copies.
constexpr size_t kTellingBodyBytes = 200;

uint64_t content_hash(const Excerpt& excerpt) {
  const std::string_view body = excerpt.body();
  const std::string_view subject = body.size() < kTellingBodyBytes ? excerpt.field("Subject") : "";
  return XXH3_64bits_withSeed(body.data(), body.size(), XXH3_64bits(subject.data(), subject.size()));
}

}  // namespace

LabelledMail::Item LabelledMail::Item::of(Mail mail, bool is_for_testing) {
  const Excerpt& excerpt = mail.record.excerpt;
  return {{std::move(mail.source), std::move(mail.folder), mail.label.value(), is_for_testing, excerpt.date(),
           mail.record.id(), content_hash(excerpt)},
          pack_record(mail.record)};
}

LabelledMail::LabelledMail(std::vector<Item> items) {
  std::ranges::stable_sort(items, {}, [](const Item& item) {
    const Sample& sample = item.sample;
    return std::tuple(sample.date.value_or(0), std::string_view(sample.id), sample.is_for_testing);
  });
  for (auto first = items.begin(); first != items.end();) {
    const Sample& sample = first->sample;
    const auto end =
        std::find_if(first, items.end(), [&](const Item& item) { return item.sample.id != sample.id; });
    if (std::any_of(first, end, [&](const Item& item) { return item.sample.label != sample.label; })) {
      ++contradictions_;
    } else {
      duplicates_ += static_cast<size_t>(end - first) - 1;
      samples_.push_back(std::move(first->sample));
      packed_records_.push_back(std::move(first->packed_record));
    }
    first = end;
  }
}

Record LabelledMail::record(size_t index) const {
  return unpack_record(packed_records_[index]).value();
}

}  // namespace nbmilter
