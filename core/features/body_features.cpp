#include "core/features/channels.h"
#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kSampleBytes = 9000;
constexpr size_t kMaxSampledParts = 16;

// An mbox may have put a '>' before any "From ", and not every kind of mbox takes it off again.
void append_without_mbox_quotes(std::string& sample, std::string_view text, size_t size) {
  const size_t end = sample.size() + size;
  while (sample.size() < end && !text.empty()) {
    const std::string_view ahead = text.substr(0, end - sample.size() + 64);
    const size_t quote = find_text(ahead, ">From ");
    if (quote == std::string_view::npos) {
      sample += ahead;
      break;
    }
    sample += ahead.substr(0, ahead.find_last_not_of('>', quote) + 1);
    text.remove_prefix(quote + 1);
  }
  sample.resize(utf8_prefix(sample, end).size());
}

}  // namespace

std::string sample_text(const Message& message) {
  // What the reader sees first comes first: HTML, then plain text, then attachments.
  std::vector<const Part*> parts;
  for (const Part& part : message.parts) {
    if (!part.text.empty()) parts.push_back(&part);
  }
  std::ranges::stable_sort(
      parts, {}, [](const Part* part) { return std::pair(part->is_attached, part->type != "text/html"); });
  parts.resize(std::min(parts.size(), kMaxSampledParts));

  const auto due_to = [&](const Part* part) {
    return std::min(part->text.size() + 1, kSampleBytes / (parts.size() + 1));
  };
  size_t due_later = 0;
  for (const Part* part : parts) due_later += due_to(part);
  std::string sample;
  for (const Part* part : parts) {
    due_later -= due_to(part);
    if (!sample.empty()) sample += ' ';
    append_without_mbox_quotes(sample, part->text, kSampleBytes - due_later - sample.size());
  }
  for (size_t at = sample.find('\n'); at != std::string::npos; at = sample.find('\n', at)) sample[at] = ' ';
  return sample;
}

void add_markup(Collector& collector, const Message& message) {
  for (const Part& part : message.parts) {
    const std::string markup = lower_case(part.markup);
    for (std::string_view rest = markup; !rest.empty();) collector.add("", take_until(rest, '\n'));
  }
}

}  // namespace nbmilter
