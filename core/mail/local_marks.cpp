#include "core/mail/local_marks.h"

#include <array>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// clang-format off
constexpr auto kLocalNames = std::to_array<std::string_view>({
    // Delivery.
    "return-path", "delivered-to", "delivery-date", "envelope-to", "envelope-from", "bcc", "resent-bcc",
    "apparently-to", "original-recipient",
    // GMX's filter.
    "ui-inboundreport",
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
    "tuid", "dovecot", "label", "unsent", "kmail-", "gmail-thrid", "gmail-msgid", "getmail-", "fetchmail-",
    // Mailbox providers: Yahoo, iCloud and GMX.
    "yahoofiltered", "ymailisg", "ymailavsc",
    "icl-", "clx-", "mantsh", "apple-action", "apple-movetofolder", "apple-uuid", "arc-info", "dmarc-",
    "gmx-anti", "ui-filterresults",
    // Filters.
    "nbmilter", "bogosity", "amavis", "crm114", "quarantine-id", "greylist", "barracuda", "proofpoint", "assp",
    "pyzor", "razor", "dcc", "ms-exchange-organization-", "text-classification", "policyd", "brightmail",
    "ironport", "pmx-", "cmae-", "sanitizer", "miltered", "j-chkmail", "filter", "mimecast-", "mc-unique"});
// clang-format on
constexpr auto kVerdictWords =
    std::to_array<std::string_view>({"spam", "virus", "scann", "junk", "phish", "bayes"});

}  // namespace

bool is_local_field(std::string_view name, const SiteMarks& marks) {
  if (std::ranges::any_of(marks.header_names,
                          [&](const auto& own) { return equal_ignoring_case(name, own); })) {
    return true;
  }
  if (!name.starts_with("x-")) return std::ranges::contains(kLocalNames, name);
  name.remove_prefix(2);
  return !name.empty() &&
         (std::ranges::any_of(
              kLocalPrefixes,
              [&](auto prefix) { return prefix[0] == name[0] && name.starts_with(prefix); }) ||
          std::ranges::any_of(kVerdictWords, [&](auto word) { return name.contains(word); }));
}

}  // namespace nbmilter
