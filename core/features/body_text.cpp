#include "core/features/body_text.h"

#include "core/text/ascii.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr size_t kSampleBytes = 9000;
constexpr size_t kMaxSampledParts = 16;
constexpr size_t kPreviewBytes = 500;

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

std::string on_one_line(std::string text) {
  for (size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at)) text[at] = ' ';
  return text;
}

std::vector<const Part*> shown_parts(const Message& message) {
  std::vector<const Part*> shown;
  for (const Part& part : message.parts) {
    if (is_shown(part)) shown.push_back(&part);
  }
  return shown;
}

}  // namespace

SampledMessage::SampledMessage(const Message& whole, bool wants_readable)
    : message(whole),
      shown(shown_parts(whole)),
      sample(sample_text(shown)),
      wording(sample, wants_readable) {}

std::string sample_text(Parts parts) {
  std::vector<std::string_view> texts;
  for (const Part* part : parts) {
    if (!part->text.empty() && texts.size() < kMaxSampledParts) texts.emplace_back(part->text);
  }
  const auto due_to = [&](std::string_view text) {
    return std::min(text.size() + 1, kSampleBytes / (texts.size() + 1));
  };
  size_t due_later = 0;
  for (const std::string_view text : texts) due_later += due_to(text);
  std::string sample;
  for (const std::string_view text : texts) {
    due_later -= due_to(text);
    if (!sample.empty()) sample += ' ';
    append_without_mbox_quotes(sample, text, kSampleBytes - due_later - sample.size());
  }
  return on_one_line(std::move(sample));
}

std::string all_text(const Message& message) {
  const std::string quoted = message.text();
  std::string text;
  append_without_mbox_quotes(text, quoted, quoted.size());
  return on_one_line(std::move(text));
}

double hidden_share(const Message& message) {
  size_t hidden = 0;
  size_t visible = 0;
  for (const Part& part : message.parts) {
    if (!is_shown(part)) continue;
    hidden += part.hidden_bytes;
    visible += part.text.size();
  }
  if (hidden <= kPreviewBytes) return 0;
  hidden -= kPreviewBytes;
  return static_cast<double>(hidden) / static_cast<double>(hidden + visible);
}

}  // namespace nbmilter
