#include "core/mail/subject_tags.h"

#include <array>

#include "core/mail/header_text.h"
#include "core/text/ascii.h"
#include "core/text/percent.h"

namespace nbmilter {
namespace {

constexpr size_t kLongestTag = 48;
constexpr size_t kLongestReplyWord = 4;  // "Re", "Fwd", "Antw"
// Encoded anew, a longer one could outgrow a field.
constexpr size_t kLongestRewrittenSubject = 4096;

constexpr std::string_view kOpeners = "*[{(< ";
constexpr std::string_view kClosers = "*]})>";
// Proxmox's, which has no brackets.
constexpr std::string_view kBareTag = "SPAM:";

constexpr auto kVerdicts = std::to_array<std::string_view>(
    {"spam", "spamverdacht", "bulk", "junk", "suspicious", "phishing", "unchecked"});
constexpr auto kQualifiers = std::to_array<std::string_view>(
    {"possible", "possibly", "probable", "probably", "potential", "likely", "suspect", "suspected", "low",
     "medium", "high", "score", "mail", "message", "gmx"});

// Such as "Spam 7.2" or "SUSPECTED SPAM", but not "spam-fighters".
bool is_verdict(std::string_view text) {
  bool has_verdict = false;
  while (!text.empty()) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_letter));
    const auto is_this = [word](std::string_view known) { return equal_ignoring_case(word, known); };
    if (std::ranges::any_of(kVerdicts, is_this)) {
      has_verdict = true;
    } else if (word.empty() ? !is_ascii(text.front()) : std::ranges::none_of(kQualifiers, is_this)) {
      return false;
    }
    text.remove_prefix(std::max<size_t>(word.size(), 1));
  }
  return has_verdict;
}

// Of a tag such as "***SPAM***", "[Bulk]" or "{Spam?}" at the start; 0 if there is none.
size_t tag_length(std::string_view text, std::string_view own_tag) {
  if (!own_tag.empty() && text.starts_with(own_tag)) return own_tag.size();
  if (text.starts_with(kBareTag)) return kBareTag.size();
  text = text.substr(0, kLongestTag);
  const size_t start = text.find_first_not_of(kOpeners);
  const size_t end = text.find_first_of(kClosers, start);
  if (start == 0 || end == std::string_view::npos || !is_verdict(text.substr(start, end - start))) return 0;
  return std::min(text.size(), text.find_first_not_of(kClosers, end));
}

// Of what a reply or a list puts before a Subject, such as "Re:" or "[users]"; 0 if there is none.
size_t prefix_length(std::string_view text) {
  text = text.substr(0, kLongestTag);
  const auto word = static_cast<size_t>(std::ranges::find_if_not(text, is_letter) - text.begin());
  if (word > kLongestReplyWord) return 0;
  const std::string_view rest = text.substr(word);
  if (rest.starts_with(':')) return word + 1;
  if (rest.starts_with(" :")) return word + 2;
  const size_t close = text.find(']');
  return rest.starts_with('[') && close != std::string_view::npos ? close + 1 : 0;
}

std::string without_plain_tags(std::string_view text, std::string_view own_tag) {
  std::string kept;
  while (true) {
    if (const size_t tag = tag_length(text, own_tag)) {
      text = trim(text.substr(tag));
    } else if (const size_t prefix = prefix_length(text)) {
      const std::string_view rest = trim(text.substr(prefix));
      kept += text.substr(0, text.size() - rest.size());
      text = rest;
    } else {
      return std::string(trim(kept += text));
    }
  }
}

std::string as_field_value(const std::string& text) {
  if (is_all_ascii(text) && !text.contains("=?")) return text;
  std::string encoded = percent_encoded(text);
  std::ranges::replace(encoded, '%', '=');
  return "=?utf-8?q?" + encoded + "?=";
}

}  // namespace

std::string without_spam_tags(std::string_view subject, const SiteMarks& marks) {
  const std::string_view own_tag = trim(marks.subject_tag);
  std::string value = without_plain_tags(trim(subject), own_tag);
  if (!value.contains("=?") || value.size() > kLongestRewrittenSubject) return value;
  const std::string shown = decode_header_text(value);
  const std::string untagged = without_plain_tags(trim(shown), own_tag);
  return untagged == trim(shown) ? value : as_field_value(untagged);
}

}  // namespace nbmilter
