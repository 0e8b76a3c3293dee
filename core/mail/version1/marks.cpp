#include "core/mail/version1/marks.h"

#include <array>

#include "core/text/ascii.h"

namespace nbmilter::version1 {
namespace {

// clang-format off
constexpr auto kLocalNames = std::to_array<std::string_view>({
    // Delivery.
    "return-path", "delivered-to", "delivery-date", "envelope-to", "envelope-from", "bcc", "resent-bcc",
    "apparently-to",
    // Mail stores.
    "content-length", "lines", "status",
    // Other milters, which may run before or after this one.
    "authentication-results", "authentication-results-original", "received-spf", "arc-seal",
    "arc-message-signature", "arc-authentication-results", "dkim-filter", "dmarc-filter", "arc-filter"});

// These and the next follow "x-".
constexpr auto kLocalPrefixes = std::to_array<std::string_view>({
    // Delivery.
    "original-to", "envelope-", "delivered-to", "apparently-to", "rcpt-to", "sieve", "mime-autoconverted",
    "authentication-warning",
    // Mail stores and clients.
    "status", "keywords", "uid", "imap", "mozilla-", "account-key", "evolution", "gmail-labels", "gm-thrid",
    "tuid", "dovecot", "label", "unsent", "kmail-",
    // Filters.
    "nbmilter", "bogosity", "amavis", "crm114", "quarantine-id", "greylist", "barracuda", "proofpoint", "assp",
    "pyzor", "razor", "dcc", "ms-exchange-organization-", "text-classification", "policyd", "brightmail",
    "ironport", "pmx-", "cmae-", "sanitizer", "miltered", "j-chkmail", "filter"});
// clang-format on
constexpr auto kVerdictWords =
    std::to_array<std::string_view>({"spam", "virus", "scann", "junk", "phish", "bayes"});

constexpr std::string_view kTagOpeners = "*[{(<";
constexpr std::string_view kTagClosers = "*]})>";

// The length of a leading tag such as "***SPAM***", "[Spam 7.2]" or "{Spam?}"; 0 if there is none.
size_t usual_tag_length(std::string_view subject) {
  if (subject.empty() || kTagOpeners.find(subject.front()) == std::string_view::npos) return 0;
  const size_t word = std::min(subject.size(), subject.find_first_not_of("*[{(< "));
  if (!starts_ignoring_case(subject.substr(word), "spam")) return 0;
  const size_t end = subject.find_first_not_of("0123456789.:?=/ ", word + 4);
  if (end == std::string_view::npos || !kTagClosers.contains(subject[end])) return 0;
  return std::min(subject.size(), subject.find_first_not_of(kTagClosers, end));
}

}  // namespace

bool is_local_field(std::string_view name, const SiteMarks& marks) {
  if (std::ranges::any_of(marks.header_names,
                          [&](const auto& own) { return equal_ignoring_case(name, own); })) {
    return true;
  }
  if (!name.starts_with("x-")) return std::ranges::find(kLocalNames, name) != kLocalNames.end();
  name.remove_prefix(2);
  return !name.empty() &&
         (std::ranges::any_of(
              kLocalPrefixes,
              [&](auto prefix) { return prefix[0] == name[0] && name.starts_with(prefix); }) ||
          std::ranges::any_of(kVerdictWords, [&](auto word) { return name.contains(word); }));
}

bool may_be_own_received(std::string_view value) {
  const size_t by = value.starts_with("by ") ? 0 : value.find(" by ");
  if (by == std::string_view::npos) return false;
  std::string_view stamp = value.substr(by + 3);
  if (stamp.contains(" with LMTP") || stamp.contains("amavis")) return true;
  // Postfix and Sendmail put their name or version, which a site may change, straight after the host's.
  stamp = trim(stamp);
  take_until(stamp, ' ');
  return stamp.starts_with('(');
}

std::string_view without_spam_tags(std::string_view subject, const SiteMarks& marks) {
  const std::string_view own_tag = trim(marks.subject_tag);
  while (true) {
    const size_t length =
        !own_tag.empty() && subject.starts_with(own_tag) ? own_tag.size() : usual_tag_length(subject);
    if (length == 0) return subject;
    subject = trim(subject.substr(length));
  }
}

}  // namespace nbmilter::version1
